# The Windows programs that the tests and benchmarks run. None is packaged.
configure_file(tests/baseline/textbook.rc.in generated/textbook.rc @ONLY)
add_executable(textbook tests/baseline/textbook.c tests/baseline/textbook_device.c tests/baseline/textbook_options.c
               tests/baseline/textbook_scene.c "${PROJECT_BINARY_DIR}/generated/textbook.rc")
target_link_libraries(textbook PRIVATE swaplab_windows)
add_executable(textbook11 tests/baseline/textbook11.c tests/baseline/textbook_options.c
               "${PROJECT_BINARY_DIR}/generated/textbook.rc")
target_link_libraries(textbook11 PRIVATE swaplab_windows d3d11)
add_executable(editor tests/baseline/editor.c tests/baseline/editor_composition.c tests/baseline/editor_renderer.c)
target_link_libraries(editor PRIVATE swaplab_windows d3d11)
add_executable(no_chain tests/baseline/no_chain.c)
target_link_libraries(no_chain PRIVATE swaplab_windows shlwapi)
add_executable(post_messages tests/baseline/post_messages.c)
target_link_libraries(post_messages PRIVATE swaplab_windows)
add_executable(taskbar tests/baseline/taskbar.c)
target_link_libraries(taskbar PRIVATE swaplab_windows)
add_executable(composed tests/baseline/composed.c)
target_link_libraries(composed PRIVATE swaplab_windows)
add_executable(host_tests tests/host/harness.c tests/host/fakes.c tests/host/host_test.c tests/host/display_test.c)
target_link_libraries(host_tests PRIVATE swaplab_host)
add_executable(desktop_probe tests/baseline/desktop_probe.c)
target_link_libraries(desktop_probe PRIVATE swaplab_host)
add_executable(interceptor_cost tests/bench/interceptor_cost.c)
target_link_libraries(interceptor_cost PRIVATE swaplab_host)
add_executable(layer_d3d12 tests/bench/layer_frames.c tests/bench/layer_d3d12.c tests/baseline/textbook_device.c
               tests/baseline/textbook_options.c tests/baseline/textbook_scene.c
               "${PROJECT_BINARY_DIR}/generated/textbook.rc")
target_link_libraries(layer_d3d12 PRIVATE swaplab_windows)
add_executable(layer_d3d11 tests/bench/layer_frames.c tests/bench/layer_d3d11.c tests/baseline/editor_composition.c
               tests/baseline/editor_renderer.c)
target_link_libraries(layer_d3d11 PRIVATE swaplab_windows d3d11)
