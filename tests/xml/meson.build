xml_test_deps = [xml_dep, libxml_dep, support_dep]
xml_runner_lib = static_library('xml-runner', 'runner.c', dependencies: xml_test_deps)

foreach name : [
  'adapter',
  'loading',
  'oracle',
  'patterns',
  'providers',
  'public',
  'registry',
  'report',
  'schema',
  'scripts',
  'views',
]
  test(
    'xml-' + name,
    executable(
      'test-xml-' + name,
      'test-@0@.c'.format(name),
      c_args: '-DSCHEMA_PATH="@0@"'.format(meson.project_source_root() / 'src/xml/weft-analysis.xsd'),
      link_with: xml_runner_lib,
      dependencies: xml_test_deps,
    ),
    env: test_env,
    depends: weft,
    suite: 'xml',
    timeout: 180,
  )
endforeach
