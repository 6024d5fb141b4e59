"""`--help`. A command's file in conf/command, with its comments, is the reference of its keys."""

import re
import textwrap

from tuner.app.config.catalog import Catalog

USAGE = "simho {} [study.yaml] [key=value ...] [-m]"
FLAGS = """\
Keys are Hydra overrides; a YAML file given first holds the same keys.
  -m, --multirun     one job per combination, as in sampler=tpe,gp seed=1,2,3
  --config-dir DIR   also look for problems, heuristics and strategies in DIR/GROUP/NAME.yaml
  --version

Exit status: 0 done, 1 nothing succeeded, 2 bad input, 130 interrupted."""


def overview() -> str:
    catalog = Catalog()
    about = {name: catalog.load("command", name)["about"] for name in catalog.names("command")}
    names = sorted(about, key=lambda name: about[name]["order"])
    commands = "\n".join(f"  {name:<11}{about[name]['summary']}" for name in names)
    return (
        "SIMHO Tuner spends a budget on many attempts, each chosen from what earlier ones showed."
        f"\n\nUsage: {USAGE.format('COMMAND')}\n\n{commands}\n\n"
        f"`simho COMMAND --help` lists its keys, with examples.\n{FLAGS}"
    )


def command_help(command: str) -> str:
    catalog = Catalog()
    tree, own = (
        catalog.load("command", command),
        catalog.path("command", command).read_text("utf-8"),
    )
    shared = [
        catalog.path("command", name).read_text("utf-8") for name in re.findall(r"\b_[a-z]+\b", own)
    ]
    # A file's keys follow its first empty line.
    keys = "\n".join(text.partition("\n\n")[2].rstrip() for text in [own, *shared])
    words = "".join(f" [{name.upper()}]" for name in tree.get("_arguments_", ()))
    examples = "\n".join(tree["about"]["examples"])
    return (
        f"{tree['about']['summary']}\n\nUsage: {USAGE.format(command + words)}\n\n"
        f"Examples:\n{textwrap.indent(examples, '  ')}\n\n"
        f"Keys, with their defaults:\n{textwrap.indent(keys, '  ')}\n\n{FLAGS}"
    )
