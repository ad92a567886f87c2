analyses_dep = declare_dependency(include_directories: '.', dependencies: [experiment_dep, linux_dep])
