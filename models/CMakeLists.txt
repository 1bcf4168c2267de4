assay_library(assay_models .)
set_target_properties(assay_models PROPERTIES AUTOMOC ON)
target_link_libraries(assay_models PUBLIC assay_analysis Qt6::Core)
target_precompile_headers(assay_models PRIVATE <QAbstractTableModel> <QTimer> <filesystem> <functional> <stop_token>)
