# Outside the fuzz preset this is not built. It is listed all the same, so that clang-tidy knows its flags.
assay_sources(files .)
add_executable(assay-fuzz EXCLUDE_FROM_ALL ${files} ../support/import_samples.cpp ../support/scratch.cpp)
target_compile_definitions(assay-fuzz PRIVATE ${folder_definitions})
target_link_libraries(assay-fuzz PRIVATE assay_analysis nlohmann_json::nlohmann_json PkgConfig::re2 Qt6::Core)
target_link_options(assay-fuzz PRIVATE -fsanitize=fuzzer)
