_target_: tuner.app.commands.select.command
_arguments_: [action]
defaults: [_storage]
about:
  order: 13
  summary: Learn which algorithm suits an instance
  examples:
    - simho select evaluate aslib=SAT11-HAND output=scores.json
    - simho select train table=runs.csv cutoff=3600 method=tree
    - simho select train 'studies=run-tsp-*' instances=folder selector=tsp.npz
    - simho select train problem=bpp vary.stratum=0..215 vary.seed=5 selector=bpp.npz
    - simho select predict selector=bpp.npz problem=bpp instances=new
    - simho select feedback selector=bpp.npz problem=bpp instances=new

action: null         # train, predict, evaluate or feedback; or, about the data itself: vectors
                     #   (Performance2vec), portfolio, benchmark or explain (SHAP)
selector: null       # the selector's file; default: selector.npz. evaluate scores it on new
                     #   data if it is given, and otherwise cross-validates
# The data comes from one of aslib, table, studies and problem.
aslib: null          # the folder of an ASlib scenario
table: null          # a CSV file with the columns instance, algorithm, cost, and features
features: null       #   or the features in a CSV file of their own, one row for each instance
value: null          #   the column of the costs; default: cost, value, runtime or time
cutoff: null         #   the costs are run times with this limit, and are scored as PAR10
maximize: null       #   higher is better
ignore: null         #   columns that are no features
decimal: null        #   point or comma, where the file leaves it open
studies: null        # names or patterns of solve and run studies; instances= finds their files
problem: null        # runs every heuristic on every instance, here and now
instances: null      #   files, folders or patterns
vary: null           #   generated ones: vary.KEY=[a,b] or 0..9 sets problem.KEY; N is 1..N
heuristic: null      #   default: all that suit the problem
attempt:
  evaluations: null  #   of one run; default: the heuristic's length, or 1,000 for each variable
repeats: null        #   runs of each heuristic on each instance; default: 1
groups: null         #   of features, as in `simho features`
points: null         #   of the sample on a box; default: 50 for each axis
algorithms: null     # use only these. In a table with a column for each algorithm: those columns
csv: null            # also write the data to this file, for a later table=

method: auto         # by inner cross-validation; or blend, pairwise, regression, knn, clusters,
                     #   som, tree (prints its rules) or single_best
aim: null            # cost, rank or wins; default: cost, but rank for TSPs and functions
presolve: null       # short runs of others before the chosen one; default: with auto and a cutoff
folds: null          # evaluate; default: the data's own, or 10
threshold: 0.8       # feedback: retrain when the accuracy falls below this
size: null           # portfolio: default 3 algorithms; benchmark: default 10 instances
algorithm: null      # explain: only this one
seed: 0
output: null         # also write the result to this file, as JSON
