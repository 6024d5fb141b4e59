_target_: tuner.app.commands.dashboard
defaults: [_storage]
about:
  order: 5
  summary: Watch studies in optuna-dashboard
  examples:
    - simho dashboard port=8081

port: 8080           # 0 takes a free one
host: 127.0.0.1      # 0.0.0.0 lets other machines in, with no login
read_only: null      # default: true, unless host is 127.0.0.1
