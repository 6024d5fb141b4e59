from pathlib import Path


def test_features_say_how_much_of_their_sample_failed(simho):
    Path("model.py").write_text("def cost(x):\n    assert x[0] < 0.1\n    return x[0]\n")
    problem = ["problem=function", "problem.objective=model.py:cost", "problem.bounds=[[0,1]]"]
    shown = simho("features", *problem, "groups=distribution").stdout
    assert "90 sampled points failed" in shown
