pcre_dep = dependency('libpcre2-8', version: '>= 10.36', include_type: 'system')

filter_lib = static_library(
  'weft-filter',
  'bitmap-scan.c',
  'filter-bounds.c',
  'filter-check.c',
  'filter-completion.c',
  'filter-lexer.c',
  'filter-literal.c',
  'filter-matcher.c',
  'filter-number.c',
  'filter-parser.c',
  'filter-plan.c',
  'filter-regex.c',
  'filter-route.c',
  'filter-scanner.c',
  'filter-text.c',
  'filter-verdict.c',
  'filter.c',
  'kept-filters.c',
  dependencies: [base_dep, math_dep, pcre_dep],
)
filter_dep = declare_dependency(link_with: filter_lib, include_directories: '.', dependencies: base_dep)
