#include "ui/ppu/result_page.h"

#include "models/qt_text.h"

#include <QAction>
#include <QComboBox>

namespace assay::ppu {

namespace {

bool mayEnterJournal(const Examined& file)
{
    return file.role == Role::Sealed && file.evidence->isReusable() && !schemaOf(file.evidence->kind()).route.empty();
}

std::string keyOf(const Examined& file)
{
    // Headroom also shows the other envelopes of its extraction.
    const bool standsAlone = file.role == Role::Sealed && file.evidence->kind() != Kind::Envelope;
    return standsAlone ? file.file.string() + file.evidence->file.sha256 : "";
}

} // namespace

ResultPage::ResultPage(const StudyHost& host, ResultPageKind kind)
    : m_host(host)
    , m_kind(std::move(kind))
    , m_chooser(new QComboBox)
    , m_icon(makeIconLabel({}, 16))
    , m_standing(makeShrinkingLabel({}, "muted"))
    , m_addRow(addCommand(this, "Add this result to the journal…", {},
                          [this] { m_host.ask("journal add", rowValuesFor(*m_study, *current()->evidence)); }))
    , m_next(withRole(new QPushButton, "accent"))
    , m_stack(new QStackedWidget)
    , m_waiting(new EmptyState)
{
    m_chooser->setAccessibleName("Result");
    m_chooser->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_chooser->setMinimumContentsLength(42);
    m_addRow->setIconText("Add to journal…");
    QAction* evidence =
        addCommand(this, "Show what this result binds", {}, [this] { m_host.showInGraph(current()->file); });
    evidence->setIconText("Evidence");

    auto* bar = withRole(new QWidget, "tabRow");
    QHBoxLayout* row = makeRow(bar, {4, {12, 4, 8, 5}});
    row->addWidget(m_chooser);
    row->addWidget(m_icon);
    row->addWidget(m_standing, 1);
    row->addWidget(makeToolButton(evidence, Qt::ToolButtonTextOnly));
    row->addWidget(makeToolButton(m_addRow, Qt::ToolButtonTextOnly));
    row->addWidget(m_next);
    m_next->setAccessibleName("Next step");
    m_stack->addWidget(m_waiting);
    QVBoxLayout* layout = makeColumn(this);
    layout->addWidget(bar);
    layout->addWidget(m_stack, 1);
    setFocusProxy(m_chooser);
    connect(m_next, &QPushButton::clicked, this, [this] { m_host.ask(m_nextStep.step, m_nextStep.values); });
    connect(m_chooser, &QComboBox::currentIndexChanged, &m_refresh, &WhenShown::request);
}

void ResultPage::setStudy(StudyPtr study)
{
    const QString chosen = m_chooser->currentText();
    m_study = std::move(study);
    m_files.clear();
    {
        const QSignalBlocker blocker(m_chooser);
        m_chooser->clear();
        for (const Examined& file : m_study->files) {
            if (m_kind.shows(file)) {
                m_files.push_back(&file);
                m_chooser->addItem(toShown(m_study->nameOf(file.file)));
            }
        }
        // The latest attempt is the likeliest to matter.
        const int same = m_chooser->findText(chosen);
        m_chooser->setCurrentIndex(same >= 0 ? same : m_chooser->count() - 1);
    }
    m_refresh.request();
}

void ResultPage::choose(const std::filesystem::path& file)
{
    if (const auto found = std::ranges::find(m_files, file, &Examined::file); found != m_files.end()) {
        m_chooser->setCurrentIndex(static_cast<int>(found - m_files.begin()));
    }
}

void ResultPage::whenReady(std::function<void(QWidget&)> then)
{
    m_then = std::move(then);
    if (m_body != nullptr && isVisible()) {
        adopt(m_body);
    }
}

const Examined* ResultPage::current() const
{
    return m_chooser->currentIndex() >= 0 ? m_files[static_cast<std::size_t>(m_chooser->currentIndex())] : nullptr;
}

void ResultPage::offerNextStep()
{
    const auto takesCurrent = [this](const NextStep& next) {
        return std::ranges::any_of(next.values, [this](const auto& given) {
            return std::ranges::count(given.second, current()->file.string()) > 0;
        });
    };
    const std::vector<NextStep> all = current() != nullptr ? nextSteps(*m_study) : std::vector<NextStep>();
    const auto found = std::ranges::find_if(all, takesCurrent);
    m_next->setVisible(found != all.end());
    if (found != all.end()) {
        m_nextStep = *found;
        m_next->setText(toQt(stepNamed(found->step).verb()) + "…");
        m_next->setToolTip(toToolTip(toShown(found->text)));
    }
}

void ResultPage::showCurrent()
{
    const Examined* file = current();
    offerNextStep();
    if (file != nullptr && m_body != nullptr && !m_bodyKey.empty() && m_bodyKey == keyOf(*file)) {
        adopt(m_body);
        return;
    }
    // Later, as a row of the old body may be what asked for the new one.
    if (QWidget* former = std::exchange(m_body, nullptr)) {
        setFocusProxy(m_chooser);
        m_stack->removeWidget(former);
        former->deleteLater();
    }
    m_preparing.abandon();
    if (file == nullptr) {
        return;
    }
    const Theme& theme = m_host.services.theme;
    const bool isSound =
        file->journal ? file->problems.empty() : file->role == Role::Sealed && file->evidence->isReusable();
    m_icon->setIcon(isSound ? theme.icon("check-circle-fill", Token::Ok)
                            : theme.icon(file->isRejected() ? Severity::Error : Severity::Warning));
    m_standing->setText(toQt(standingOf(*file)));
    m_addRow->setEnabled(mayEnterJournal(*file));
    m_bodyKey = keyOf(*file);
    m_waiting->explain(theme.icon("hourglass-split"), "Preparing…");
    const auto prepare = [make = m_kind.prepare, study = m_study, file, remembers = m_host.services.remembersViews](
                             const Progress&) { return Result<BodyMaker>(make(study, *file, remembers)); };
    m_host.services.jobs.run(m_preparing, "Preparing " + m_kind.title, prepare,
                             [this, &theme](const Result<BodyMaker>& make) {
                                 make ? adopt((*make)(m_host))
                                      : m_waiting->explain(theme.icon(Severity::Error), toShown(make.error().message));
                             });
}

void ResultPage::adopt(QWidget* body)
{
    const bool takesFocus = m_body != body && m_chooser->hasFocus() && m_chooser->count() == 1;
    m_body = body;
    showIn(*m_stack, body);
    setFocusProxy(body);
    if (takesFocus || m_then) {
        body->setFocus();
    }
    if (const auto then = std::exchange(m_then, {})) {
        then(*body);
    }
}

} // namespace assay::ppu
