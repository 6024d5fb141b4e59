_target_: tuner.app.commands.export
_arguments_: [study]
_own_output_: true
defaults: [_storage]
about:
  order: 7
  summary: Write a study's attempts, or each evaluation or run, as CSV or JSON
  examples:
    - simho export output=attempts.csv
    - simho export rows=history output=history.csv
    - simho export my-study format=json solutions=false

study: null          # default: the only one in the database
rows: attempts       # or history: one for each evaluation of solve, or run of tune and run
output: null         # the file; default: standard output
format: null         # csv or json; default: the file's ending, or csv
solutions: true      # also each attempt's best solution; in JSON, its few best
