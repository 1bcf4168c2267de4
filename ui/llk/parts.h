// What the pages of a run share.
#pragma once

#include "analysis/core/details.h"
#include "analysis/core/graph.h"
#include "models/llk/run_document.h"
#include "models/qt_text.h"
#include "ui/area.h"
#include "views/controls.h"

#include <QComboBox>

namespace assay::llk {

/// How pages lead to each other.
class Navigator : public QObject {
    Q_OBJECT

Q_SIGNALS:
    void pageWanted(const QString& page);
    void classWanted(std::optional<assay::llk::HazardClass> hazard);
    void itemWanted(const std::string& key);
    void siteWanted(const assay::llk::Site& site);
    void resourceWanted(const std::string& resource);
    void functionWanted(const std::string& function);
    void fileWanted(const QString& path);
};

/// It outlives the pages.
struct PageContext {
    const Services& services;
    RunDocument& document;
    Navigator& navigator;

    [[nodiscard]] const Theme& theme() const { return services.theme; }
    [[nodiscard]] const RunState& state() const { return *document.state(); }
};

template <typename Enum>
[[nodiscard]] QStringList wordChoices(Words words = kWords<Enum>)
{
    QStringList list;
    std::ranges::transform(words, std::back_inserter(list), toQt);
    return list;
}

template <typename Enum>
[[nodiscard]] Enum chosenIn(const QComboBox& box)
{
    return fromWord<Enum>(box.currentText().toStdString()).value_or(Enum{});
}

/// A button with a menu of an enum's words, and of `all` for none of them.
template <typename Enum>
[[nodiscard]] QToolButton* makeEnumMenu(const QString& all, std::optional<Enum>& value,
                                        const std::function<void()>& changed)
{
    return makeMenuButton(all, [all, &value, changed](QMenu& menu) {
        const auto add = [&](const QString& text, std::optional<Enum> choice) {
            addChoice(menu, text, value == choice, [&value, changed, choice] {
                value = choice;
                changed();
            });
        };
        add(all, {});
        for (const Enum each : every<Enum>()) {
            add(toQt(wordOf(each)), each);
        }
    });
}

QPushButton* addButton(QBoxLayout& layout, const QString& title, const std::function<void()>& click,
                       const char* role = "");
/// A command whose keys act only while the focus is in `owner`.
QAction* addLocalCommand(QWidget* owner, const QString& title, const QList<QKeySequence>& keys,
                         const std::function<void()>& run);

/// Shows the error in a label of the role "error", or hides the label. Says whether it went well.
bool showOutcome(QLabel& label, const Result<>& outcome);
[[nodiscard]] QLabel* makeErrorLabel();

[[nodiscard]] QIcon iconOf(const Theme& theme, GraphState state);
/// All that an entry says, with its join records.
[[nodiscard]] DetailSection sectionOf(const QString& title, const Entry& entry, const Standing& standing,
                                      const SourceTree* source);

} // namespace assay::llk
