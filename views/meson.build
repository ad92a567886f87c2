views_deps = [
  analyses_dep,
  math_dep,
  dependency('cairo', version: '>= 1.16', include_type: 'system'),
  dependency('pangocairo', include_type: 'system'),
]
views_lib = static_library(
  'weft-views',
  'arrow-painter.c',
  'band-painter.c',
  'canvas.c',
  'chart-painter.c',
  'fonts.c',
  'legend-painter.c',
  'overview-painter.c',
  'palette.c',
  'render.c',
  'row-list.c',
  'ruler-painter.c',
  'scene.c',
  'sheet.c',
  'timeline-painter.c',
  'view-model.c',
  dependencies: views_deps,
)
views_dep = declare_dependency(link_with: views_lib, include_directories: '.', dependencies: views_deps)
