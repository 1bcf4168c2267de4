assay_library(assay_plan .)
target_link_libraries(assay_plan PUBLIC assay_core PRIVATE nlohmann_json::nlohmann_json)
