views_dep = declare_dependency(include_directories: '.', dependencies: [analyses_dep])
