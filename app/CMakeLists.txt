assay_optimise_for_build_time()

add_library(assay_cli_base STATIC cli/command_line.cpp cli/output.cpp)
target_link_libraries(assay_cli_base PUBLIC assay_core nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)
target_compile_definitions(assay_cli_base PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")

assay_sources(cli_files cli)
list(FILTER cli_files EXCLUDE REGEX "/cli/(command_line|output)\\.cpp$")
add_executable(assay-cli ${cli_files})
target_link_libraries(assay-cli PRIVATE assay_analysis assay_cli_base)
target_compile_definitions(assay-cli PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")
target_precompile_headers(assay-cli PRIVATE <filesystem> <fmt/format.h> <functional> <nlohmann/json.hpp>)

add_executable(assay main.cpp)
target_link_libraries(assay PRIVATE assay_ui)
target_compile_definitions(assay PRIVATE ASSAY_VERSION="${PROJECT_VERSION}")

add_subdirectory(mpi)
