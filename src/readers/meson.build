readers_dep = declare_dependency(include_directories: '.', dependencies: [events_dep])
