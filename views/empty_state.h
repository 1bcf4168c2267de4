// What stands in for content that is not there: an icon, the cause, and one thing to do about it.
#pragma once

#include "views/controls.h"

namespace assay {

class EmptyState : public QWidget {
    Q_OBJECT

public:
    EmptyState();

    /// Without a `remedy` there is no button.
    void explain(const QIcon& icon, const QString& cause, const QString& remedy = {});
    /// Puts a widget between the cause and the button.
    void addDetail(QWidget* detail);

Q_SIGNALS:
    void remedyChosen();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QVBoxLayout* m_layout;
    QToolButton* m_icon;
    QLabel* m_cause;
    QPushButton* m_remedy;
};

} // namespace assay
