find_package(Eigen3 3.4 REQUIRED NO_MODULE)

assay_optimise_for_build_time()
assay_library(assay_plan .)
target_link_libraries(assay_plan PUBLIC assay_core PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json PkgConfig::re2)
target_precompile_headers(assay_plan PRIVATE
    <algorithm> <filesystem> <fmt/format.h> <functional> <map> <nlohmann/json.hpp> <ranges> <re2/re2.h> <set>
    <tl/expected.hpp> <variant>)
assay_embed_texts(plan_resources plan/*.tsv)

# The simulator's loops over elements are the only code here that gains from full optimisation.
set_source_files_properties(simulate/arithmetic.cpp simulate/draws.cpp simulate/simulate.cpp simulate/tensor.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)
