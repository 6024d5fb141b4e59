# Keys of every command that works on a study.

seed: 0
workers: 1           # processes on this machine; to add more anywhere, run the same command again
isolate: null        # run your Python code in a process of its own; default: true, from a shell
lease_seconds: 30    # how long a silent worker on another machine keeps its attempt
study: null          # its name; default: derived from the settings, so the same command resumes
force: false         # go on with a named study although its settings or files have changed
depends_on: null     # more files or folders whose content is part of the question
output: null         # also write the result to this file, as JSON
