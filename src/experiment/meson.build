experiment_dep = declare_dependency(include_directories: '.', dependencies: [readers_dep, results_dep])
