assay_optimise_for_build_time()

assay_sources(cli_files cli)
add_executable(assay-cli ${cli_files})
target_link_libraries(assay-cli PRIVATE assay_analysis CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(assay-cli PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
target_precompile_headers(assay-cli PRIVATE <filesystem> <fmt/format.h> <functional> <nlohmann/json.hpp>)

add_executable(assay main.cpp)
target_link_libraries(assay PRIVATE assay_ui)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/mpi/CMakeLists.txt")
    add_subdirectory(mpi)
endif()
