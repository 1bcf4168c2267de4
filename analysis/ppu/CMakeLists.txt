assay_library(assay_ppu .)
target_link_libraries(assay_ppu PUBLIC assay_core PRIVATE nlohmann_json::nlohmann_json)
