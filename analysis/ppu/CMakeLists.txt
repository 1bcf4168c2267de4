find_path(PROTOZERO_HEADERS protozero/pbf_reader.hpp REQUIRED)

# Most of this area builds small documents. The files that touch every record or sample are optimised fully.
assay_optimise_for_build_time()
assay_library(assay_ppu .)
set_source_files_properties(evidence/json_text.cpp evidence/store.cpp timeline/buffer.cpp timeline/event_text.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)
# Evidence ids hash computed reals, so a fused multiply-add would change them.
target_compile_options(assay_ppu PRIVATE -ffp-contract=off)
target_precompile_headers(assay_ppu PRIVATE
    <filesystem> <fmt/format.h> <functional> <map> <nlohmann/json.hpp> <set> <stop_token> <tl/expected.hpp>)
target_link_libraries(assay_ppu
    PUBLIC assay_core PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson PkgConfig::re2)
assay_embed_texts(ppu_resources ppu/*.tsv)
