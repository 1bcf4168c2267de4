// A page that shows one of a study's results at a time. What it shows is made in the background, when it is first seen.
#pragma once

#include "ui/ppu/study_host.h"
#include "views/empty_state.h"
#include "views/when_shown.h"

class QComboBox;

namespace assay::ppu {

using BodyMaker = std::function<QWidget*(const StudyHost&)>;

struct ResultPageKind {
    QString id;
    QString title;
    bool (*shows)(const Examined&);
    /// Runs on another thread.
    BodyMaker (*prepare)(const StudyPtr&, const Examined&, bool remembersViews);
};

class ResultPage : public QWidget {
    Q_OBJECT

public:
    ResultPage(const StudyHost& host, ResultPageKind kind);

    [[nodiscard]] const ResultPageKind& kind() const { return m_kind; }
    [[nodiscard]] bool isEmpty() const { return m_files.empty(); }
    /// The choice stays, and so does the body if its result is the same.
    void setStudy(StudyPtr study);
    /// Does nothing if the page does not show that file.
    void choose(const std::filesystem::path& file);
    /// Gives the body the focus and calls `then`, as soon as there is one.
    void whenReady(std::function<void(QWidget&)> then);

private:
    [[nodiscard]] const Examined* current() const;
    void offerNextStep();
    void showCurrent();
    void adopt(QWidget* body);

    const StudyHost& m_host;
    ResultPageKind m_kind;
    StudyPtr m_study;
    std::vector<const Examined*> m_files;
    QComboBox* m_chooser;
    QToolButton* m_icon;
    QLabel* m_standing;
    QAction* m_addRow;
    QPushButton* m_next;
    NextStep m_nextStep;
    QStackedWidget* m_stack;
    EmptyState* m_waiting;
    QWidget* m_body = nullptr;
    std::string m_bodyKey; ///< what the body shows; empty if that can change while its id stays
    std::function<void(QWidget&)> m_then;
    JobSlot m_preparing;
    WhenShown m_refresh{this, [this] { showCurrent(); }};
};

} // namespace assay::ppu
