#include "views/matrix_view.h"

#include "models/qt_text.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace assay {

namespace {

constexpr int kMargin = 8;
/// Of an exported picture, which leaves out the cells beyond it.
constexpr QSize kLargestPicture(4000, 4000);

QSize extentOf(const MatrixGeometry& geometry)
{
    return geometry.content + QSize(geometry.origin.x() + kMargin, geometry.origin.y() + kMargin);
}

} // namespace

MatrixView::MatrixView(const Theme& theme, const QString& name)
    : m_theme(theme)
{
    setAccessibleName(name);
    setFocusPolicy(Qt::StrongFocus);
    setMatrix({});
    connect(&theme, &Theme::changed, viewport(), qOverload<>(&QWidget::update));
    connect(qApp, &QApplication::focusChanged, viewport(), qOverload<>(&QWidget::update));
}

void MatrixView::setMatrix(Matrix matrix)
{
    m_matrix = std::move(matrix);
    if (m_current && (m_current->row >= m_matrix.rows.size() || m_current->column >= m_matrix.columns.size())) {
        m_current.reset();
    }
    m_fullSize = extentOf(layOutMatrix(m_matrix, kLargestPicture));
    layOut();
    updateGeometry();
}

void MatrixView::setCurrent(std::optional<MatrixIndex> index)
{
    m_current = index;
    if (index) {
        const QRect cell = m_geometry.rectOf(*index).translated(-m_geometry.origin);
        const auto reveal = [](QScrollBar& bar, int first, int last) {
            bar.setValue(std::min(first, std::max(bar.value(), last + kMargin - bar.pageStep())));
        };
        reveal(*horizontalScrollBar(), cell.left(), cell.right());
        reveal(*verticalScrollBar(), cell.top(), cell.bottom());
    }
    setAccessibleDescription(index ? describe(*index) : QString());
    viewport()->update();
}

QSize MatrixView::sizeHint() const
{
    return m_fullSize + QSize(2 * frameWidth(), 2 * frameWidth());
}

std::vector<Export> MatrixView::exports()
{
    const QSize size = extentOf(m_geometry).expandedTo({viewport()->width(), 0}).boundedTo(kLargestPicture);
    return pictureExports(accessibleName(), size, [this, size](QPainter& painter) {
        paintMatrix(painter, m_matrix, m_geometry, size, m_theme, std::nullopt);
    });
}

void MatrixView::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    paintMatrix(painter, m_matrix, scrolled(), viewport()->size(), m_theme, m_current);
    if (hasFocus()) {
        painter.setPen(m_theme.colour(Token::Selection));
        painter.drawRect(viewport()->rect().adjusted(0, 0, -1, -1));
    }
}

void MatrixView::resizeEvent(QResizeEvent* /*event*/)
{
    layOut();
}

void MatrixView::mousePressEvent(QMouseEvent* event)
{
    if (const auto index = scrolled().indexAt(event->pos()); index && event->button() == Qt::LeftButton) {
        choose(*index);
        Q_EMIT cellClicked(*index);
    }
}

void MatrixView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const auto index = scrolled().indexAt(event->pos())) {
        Q_EMIT cellActivated(*index);
    }
}

void MatrixView::keyPressEvent(QKeyEvent* event)
{
    if (m_current && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        Q_EMIT cellActivated(*m_current);
    } else if (const std::optional<MatrixIndex> target = targetOf(event->key())) {
        choose(*target);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

bool MatrixView::viewportEvent(QEvent* event)
{
    const auto* help = event->type() == QEvent::ToolTip ? dynamic_cast<QHelpEvent*>(event) : nullptr;
    if (help == nullptr) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const std::optional<MatrixIndex> index = scrolled().indexAt(help->pos());
    QToolTip::showText(help->globalPos(), index ? toToolTip(describe(*index)) : QString(), viewport());
    return true;
}

void MatrixView::layOut()
{
    m_geometry = layOutMatrix(m_matrix, viewport()->size());
    const QSize hidden = (extentOf(m_geometry) - viewport()->size()).expandedTo({0, 0});
    const auto fit = [](QScrollBar& bar, int range, int page, int step) {
        bar.setRange(0, range);
        bar.setPageStep(page);
        bar.setSingleStep(std::max(step, 16));
    };
    fit(*horizontalScrollBar(), hidden.width(), viewport()->width() - m_geometry.origin.x(), m_geometry.cell.width());
    fit(*verticalScrollBar(), hidden.height(), viewport()->height() - m_geometry.origin.y(), m_geometry.cell.height());
    viewport()->update();
}

void MatrixView::choose(MatrixIndex index)
{
    setCurrent(index);
    Q_EMIT cellChosen(index);
}

MatrixGeometry MatrixView::scrolled() const
{
    MatrixGeometry geometry = m_geometry;
    geometry.scroll = {horizontalScrollBar()->value(), verticalScrollBar()->value()};
    return geometry;
}

std::optional<MatrixIndex> MatrixView::targetOf(int key) const
{
    const auto columns = std::ssize(m_matrix.columns);
    const std::ptrdiff_t page = std::max(1, verticalScrollBar()->pageStep() / m_geometry.cell.height());
    const std::map<int, std::pair<std::ptrdiff_t, std::ptrdiff_t>> moves = {
        {Qt::Key_Up, {-1, 0}},         {Qt::Key_Down, {1, 0}},       {Qt::Key_Left, {0, -1}},
        {Qt::Key_Right, {0, 1}},       {Qt::Key_PageUp, {-page, 0}}, {Qt::Key_PageDown, {page, 0}},
        {Qt::Key_Home, {0, -columns}}, {Qt::Key_End, {0, columns}}};
    const auto move = moves.find(key);
    if (move == moves.end() || m_matrix.rows.empty() || columns == 0) {
        return std::nullopt;
    }
    if (!m_current) {
        return MatrixIndex{};
    }
    const auto moved = [](std::size_t from, std::ptrdiff_t by, std::ptrdiff_t count) {
        return static_cast<std::size_t>(
            std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(from) + by, 0, count - 1));
    };
    return MatrixIndex{moved(m_current->row, move->second.first, std::ssize(m_matrix.rows)),
                       moved(m_current->column, move->second.second, columns)};
}

QString MatrixView::describe(MatrixIndex index) const
{
    const auto named = [](const std::string& axis, const std::string& label) {
        return toShown(axis.empty() ? label : axis + " " + label);
    };
    const std::string more = m_matrix.describe ? m_matrix.describe(index) : m_matrix.cell(index).sign;
    return named(m_matrix.rowAxis, m_matrix.rows[index.row]) + ", " +
           named(m_matrix.columnAxis, m_matrix.columns[index.column]) + (more.empty() ? "" : "\n" + toQt(more));
}

} // namespace assay
