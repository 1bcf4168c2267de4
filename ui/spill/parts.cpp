#include "ui/spill/parts.h"

#include "models/qt_text.h"
#include "views/table_cells.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QPainter>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr int kMostFittedRows = 12;

bool isAmong(std::string_view word, std::string_view words)
{
    return std::ranges::count(split(words, ' '), word) > 0;
}

/// Nothing for a word that is neither good nor bad news.
std::optional<Token> colourOf(std::string_view column, std::string_view word)
{
    if (!isAmong(column, "K001 K002 K003 K004 K005 K007 K009 K010 timing status time verdict spills change state")) {
        return std::nullopt;
    }
    if (isAmong(word, "verified static audited feasible pass ok faster helps helps_by_spills confirmed supported no "
                      "better done no_spill")) {
        return Token::Ok;
    }
    if (isAmong(word, "fallback conflict binary_mismatch failed infeasible fail ftz_mismatch inconsistent not_admitted "
                      "slower hurts "
                      "yes worse not_applied") ||
        (column == "K001" && word == "mixed")) {
        return Token::Error;
    }
    const bool isDoubt =
        isAmong(word, "unaudited unknown launch_only unrecorded too_few no_warmup noisy drift confounded no_contrast "
                      "unverified refuted not_supported no_effect no_spill_data skipped unattributed");
    return isDoubt || (column == "timing" && word == "unchecked") ? std::optional(Token::Warning) : std::nullopt;
}

class BadgeDelegate : public CellDelegate {
public:
    BadgeDelegate(const Theme& theme, DataTable* table)
        : CellDelegate(theme, table)
        , m_theme(theme)
        , m_table(*table)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QString word = index.data().toString();
        const std::optional<Token> token = colourOf(
            m_table.table().columns.at(static_cast<std::size_t>(index.column())).heading.name, word.toStdString());
        if (!token) {
            CellDelegate::paint(painter, option, index);
            return;
        }
        CellDelegate::paint(painter, option, {});
        QRect badge = option.rect.adjusted(2, 3, -2, -3);
        badge.setWidth(std::min(badge.width(), option.fontMetrics.horizontalAdvance(word) + 12));
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(translucent(m_theme.colour(*token), 0.14F));
        painter->drawRoundedRect(badge, 4, 4);
        painter->setPen(m_theme.colour(*token));
        painter->setFont(option.font);
        painter->drawText(badge, Qt::AlignCenter, option.fontMetrics.elidedText(word, Qt::ElideRight, badge.width()));
        painter->restore();
    }

private:
    const Theme& m_theme;
    const DataTable& m_table;
};

class DropFilter : public QObject {
public:
    DropFilter(QWidget& target, std::function<bool(const fs::path&)> wants, PathsTaker take)
        : QObject(&target)
        , m_wants(std::move(wants))
        , m_take(std::move(take))
    {
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        auto* drop = event->type() == QEvent::DragEnter || event->type() == QEvent::Drop
                         ? dynamic_cast<QDropEvent*>(event)
                         : nullptr;
        if (drop == nullptr) {
            return false;
        }
        std::vector<fs::path> files;
        std::ranges::transform(drop->mimeData()->urls(), std::back_inserter(files),
                               [](const QUrl& url) { return toPath(url.toLocalFile()); });
        if (files.empty() || !std::ranges::all_of(files, m_wants)) {
            return false;
        }
        // Accepting a move would let the file manager delete them.
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        if (event->type() == QEvent::Drop) {
            m_take(std::move(files));
        }
        return true;
    }

private:
    std::function<bool(const fs::path&)> m_wants;
    PathsTaker m_take;
};

} // namespace

DataTable* makeTable(const Services& services, const QString& name, DataTable::Toolbar toolbar)
{
    auto* table = new DataTable(services.theme, services.jobs, name, toolbar);
    table->findChild<QTableView*>()->setItemDelegate(new BadgeDelegate(services.theme, table));
    return table;
}

DataTable* makeFittedTable(const Services& services, const QString& name, Table table, const RowTaker& activate)
{
    constexpr int kHeaderAndScrollBar = 42;
    DataTable* view = makeTable(services, name, DataTable::Toolbar::None);
    view->setFixedHeight(kHeaderAndScrollBar +
                         (kRowHeight * std::min(kMostFittedRows, static_cast<int>(table.rowCount))));
    view->setTable(std::move(table), {}, {});
    if (activate) {
        QObject::connect(view, &DataTable::rowActivated, view, activate);
    }
    return view;
}

FigureView* makeChart(const Services& services, Figure figure, const RowTaker& activate)
{
    auto* chart = withRole(new FigureView(services.theme, services.jobs, toShown(figure.title)), "card");
    chart->setFigure(std::move(figure));
    chart->fitHeight();
    if (activate) {
        QObject::connect(chart, &FigureView::activated, chart, activate);
    }
    return chart;
}

VerdictLabel::VerdictLabel()
    : m_headline(makeWrappedLabel({}, "title"))
    , m_explanation(makeWrappedLabel({}, "muted"))
{
    QVBoxLayout* layout = makeColumn(this, {4});
    layout->addWidget(m_headline);
    layout->addWidget(m_explanation);
}

void VerdictLabel::setVerdict(const Verdict& verdict)
{
    m_headline->setText(toShown(verdict.headline));
    m_explanation->setText(toShown(verdict.explanation));
    m_explanation->setVisible(!verdict.explanation.empty());
}

void askForFiles(QWidget* parent, const QString& title, const PathsTaker& take)
{
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, [take](const QStringList& names) {
        std::vector<fs::path> files;
        std::ranges::transform(names, std::back_inserter(files), toPath);
        take(std::move(files));
    });
    dialog->open();
}

void acceptDrops(QWidget& target, std::function<bool(const fs::path&)> wants, PathsTaker take)
{
    target.setAcceptDrops(true);
    target.installEventFilter(new DropFilter(target, std::move(wants), std::move(take)));
}

} // namespace assay::spill
