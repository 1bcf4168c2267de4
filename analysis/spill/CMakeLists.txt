find_package(LibArchive REQUIRED)

assay_optimise_for_build_time()
assay_library(assay_spill .)
target_link_libraries(assay_spill
    PUBLIC assay_core
    PRIVATE nlohmann_json::nlohmann_json LibArchive::LibArchive PkgConfig::re2 PkgConfig::yaml)
target_precompile_headers(assay_spill PRIVATE <filesystem> <fmt/format.h> <nlohmann/json.hpp> <ranges> <set> <stop_token>)
# GCC takes the empty side of a std::optional that is moved for uninitialised (its bug 80635).
target_compile_options(assay_spill PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
assay_embed_texts(spill_resources spill/*.tsv spill/*.yaml spill/templates/*.*)

# These see every byte of an export, or every timing.
set_source_files_properties(read/ncu_cells.cpp read/ncu_export.cpp kernels/evidence.cpp study/statistics.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3> SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(bundle/bundle.cpp PROPERTIES COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")
