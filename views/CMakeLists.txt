assay_library(assay_views .)
set_target_properties(assay_views PROPERTIES AUTOMOC ON)
target_link_libraries(assay_views PUBLIC assay_models Qt6::Widgets Qt6::Svg Qt6::Charts "${QSCINTILLA_LIBRARY}")
target_include_directories(assay_views SYSTEM PUBLIC "${QSCINTILLA_HEADERS}")
target_precompile_headers(assay_views PRIVATE
    <QAbstractItemView> <QAction> <QApplication> <QBoxLayout> <QLabel> <QLineEdit> <QMouseEvent> <QPainter>
    <QPushButton> <QThreadPool> <QTimer> <QToolButton> <deque> <filesystem> <functional> <ranges> <stop_token>)

set(icons
    arrow-left-right bar-chart-steps diagram-3 graph-up bookmark box-arrow-up check-circle-fill
    chevron-down chevron-right chevron-up circle-half exclamation-triangle-fill file-earmark folder2-open funnel
    house hourglass-split info-circle layout-sidebar layout-sidebar-reverse layout-three-columns pin-angle
    journal-check pencil pin-angle-fill question-circle search table x x-octagon-fill
    arrow-clockwise circle cpu dash-circle grid-3x3 hdd-stack play-fill plus-lg)
list(TRANSFORM icons REPLACE ".+" "${BOOTSTRAP_ICONS}/\\0.svg")
qt_add_resources(assay_views bootstrap_icons PREFIX /icons BASE "${BOOTSTRAP_ICONS}" FILES ${icons})
qt_add_resources(assay_views look PREFIX / BASE ../resources
    FILES ../resources/icons/logo.svg ../resources/icons/drop_down.svg ../resources/icons/tick.svg
          ../resources/theme/style.qss ../resources/theme/rich_text.css)
