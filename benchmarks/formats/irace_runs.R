# Runs irace's command line here, and writes what it ran and scored into the folder of argument 1.
arguments <- commandArgs(trailingOnly = TRUE)
out <- function(name) file.path(arguments[1], name)
irace::irace_cmdline(c(arguments[-1], "--log-file", out("irace.Rdata")))
log <- irace::read_logfile(out("irace.Rdata"))
runs <- as.data.frame(log$state$experiment_log)
tasks <- as.data.frame(log$state$instances_log)
bound <- if (is.null(log$scenario$boundMax)) NA else log$scenario$boundMax
table <- data.frame(
  configuration = runs$configuration,
  instance = as.character(tasks$instanceID[runs$instance]),
  seed = tasks$seed[runs$instance],
  bound = if (is.null(runs$bound)) bound else runs$bound,
  cost = log$experiments[cbind(runs$instance, runs$configuration)]
)
tested <- log$testing$experiments
for (id in colnames(tested)) {
  table <- rbind(table, data.frame(
    configuration = id, instance = rownames(tested), seed = log$testing$seeds, bound = bound,
    cost = tested[, id]
  ))
}
write.csv(table, out("runs.csv"), row.names = FALSE)
write.table(log$allConfigurations[log$scenario$parameters$names], out("configurations.txt"))
