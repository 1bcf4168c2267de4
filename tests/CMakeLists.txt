find_package(Catch2 REQUIRED)
include(Catch)

# Tests take longer to optimise than to run.
add_compile_options($<$<CONFIG:Release>:-O0>)

assay_library(assay_test_support support)
target_link_libraries(assay_test_support
    PUBLIC assay_ui Catch2::Catch2 Qt6::Test nlohmann_json::nlohmann_json PkgConfig::re2)
target_precompile_headers(assay_test_support PRIVATE
    [["tests/support/catch.h"]] <QApplication> <QTest> <QWidget> <filesystem> <fmt/format.h> <nlohmann/json.hpp> <random>)
set(folder_definitions "ASSAY_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "ASSAY_BIN_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\"")
set_source_files_properties(support/scratch.cpp PROPERTIES COMPILE_DEFINITIONS "${folder_definitions}")

add_subdirectory(fuzz)

function(assay_test name)
    assay_sources(files ${ARGN})
    add_executable(${name} ${files})
    target_link_libraries(${name} PRIVATE assay_test_support Catch2::Catch2WithMain)
    target_precompile_headers(${name} REUSE_FROM assay_test_support)
    catch_discover_tests(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

assay_test(assay-tests unit cli ui)
target_link_libraries(assay-tests PRIVATE PkgConfig::cmark PkgConfig::isal PkgConfig::zstd)
add_dependencies(assay-tests assay assay-cli)

assay_test(assay-conformance conformance)
target_link_libraries(assay-conformance PRIVATE "${CSV_LIBRARY}")

function(assay_bench name source)
    add_executable(${name} bench/${source})
    target_link_libraries(${name} PRIVATE assay_test_support)
    target_precompile_headers(${name} REUSE_FROM assay_test_support)
endfunction()

assay_bench(assay-bench window_bench.cpp)
assay_bench(assay-llk-bench llk_bench.cpp)
assay_bench(assay-pages-bench pages_bench.cpp)
