#include "views/form_dialog.h"

#include "models/qt_text.h"
#include "views/file_dialogs.h"

#include <QFormLayout>
#include <QListWidget>
#include <QScreen>
#include <QScrollArea>

namespace assay {

FormDialog::FormDialog(QWidget* parent, const QString& title, const QString& verb)
    : QDialog(parent)
    , m_form(new QFormLayout)
    , m_error(makeWrappedLabel({}, "error"))
    , m_buttons(makeRow(nullptr, {8}))
    , m_accept(withRole(new QPushButton(verb), "accent"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setAccessibleName(title);
    setMinimumWidth(600);
    m_form->setSpacing(8);
    m_error->hide();
    m_accept->setAccessibleName(verb);
    m_buttons->addStretch();
    QVBoxLayout* layout = makeColumn(this, {12, {16, 16, 16, 16}});
    layout->addWidget(makeWrappedLabel(title, "title"));
    layout->addLayout(m_form, 1);
    layout->addWidget(m_error);
    layout->addLayout(m_buttons);

    connect(m_accept, &QPushButton::clicked, this, [this] {
        m_accept->setEnabled(false);
        m_start();
    });
}

QLineEdit* FormDialog::addLine(const QString& label, const QString& text, const QString& placeholder)
{
    auto* line = new QLineEdit(text);
    line->setPlaceholderText(placeholder);
    addRow(label, line);
    return line;
}

QPlainTextEdit* FormDialog::addText(const QString& label, const QString& text, const QString& placeholder)
{
    auto* edit = new QPlainTextEdit(text);
    edit->setPlaceholderText(placeholder);
    edit->setTabChangesFocus(true);
    edit->setFixedHeight((2 * kRowHeight) + 12);
    addRow(label, edit);
    return edit;
}

QComboBox* FormDialog::addChoice(const QString& label, const QStringList& choices)
{
    auto* box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->addItems(choices);
    addRow(label, box);
    return box;
}

QCheckBox* FormDialog::addCheck(const QString& label, bool isChecked)
{
    auto* box = new QCheckBox(withoutMnemonics(label));
    box->setAccessibleName(label);
    box->setChecked(isChecked);
    addRow({}, box);
    return box;
}

QLineEdit* FormDialog::addPath(const QString& label, PathKind kind, const QString& path)
{
    auto* line = new QLineEdit(path);
    auto* choose = new QPushButton("Choose…");
    choose->setAutoDefault(false);
    auto* both = new QWidget;
    QHBoxLayout* row = makeRow(both, {4});
    row->addWidget(line, 1);
    row->addWidget(choose);
    addRow(label, both);
    both->setAccessibleName({});
    line->setAccessibleName(label);
    connect(choose, &QPushButton::clicked, this, [this, label, kind, line] {
        const auto take = [line](const std::filesystem::path& chosen) { line->setText(fromPath(chosen)); };
        kind == PathKind::Folder ? askForFolder(this, label, take) : askForFile(this, label, "All files (*)", take);
    });
    return line;
}

void FormDialog::addRow(const QString& label, QWidget* field)
{
    if (label.isEmpty()) {
        m_form->addRow(field);
    } else {
        field->setAccessibleName(label);
        m_form->addRow(makeLabel(label, "muted"), field);
    }
}

QLabel* FormDialog::addNote(const QString& text)
{
    QLabel* note = makeWrappedLabel(text, "muted");
    addRow({}, note);
    return note;
}

void FormDialog::onEdit(const std::function<void()>& show)
{
    // Queued, so that fields which depend on the changed one have followed it.
    const auto follow = [&]<typename Widget, typename... Values>(void (Widget::*signal)(Values...)) {
        for (const Widget* field : findChildren<Widget*>()) {
            connect(field, signal, this, show, Qt::QueuedConnection);
        }
    };
    follow(&QLineEdit::textChanged);
    follow(&QPlainTextEdit::textChanged);
    follow(&QComboBox::currentIndexChanged);
    follow(&QCheckBox::stateChanged);
    follow(&QListWidget::itemChanged);
    show();
}

void FormDialog::openFor(std::function<Result<>()> take)
{
    openForJob([this, take = std::move(take)] { conclude(take()); });
}

void FormDialog::openForJob(std::function<void()> start)
{
    m_start = std::move(start);
    scrollIfTall();
    // Added last, so that they come last for the Tab key.
    auto* cancel = new QPushButton("Cancel");
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    m_buttons->addWidget(cancel);
    m_buttons->addWidget(m_accept);
    m_accept->setDefault(true);
    open();
}

void FormDialog::scrollIfTall()
{
    constexpr int kRoomAround = 60;
    const int mostHeight = screen()->availableSize().height() - kRoomAround;
    if (sizeHint().height() <= mostHeight) {
        return;
    }
    auto* column = qobject_cast<QVBoxLayout*>(layout());
    const int position = column->indexOf(m_form);
    column->removeItem(m_form);
    m_form->setParent(nullptr);
    auto* fields = new QWidget;
    fields->setLayout(m_form);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(fields);
    column->insertWidget(position, area, 1);
    resize(minimumWidth() + kRoomAround, mostHeight);
}

void FormDialog::conclude(const Result<>& outcome)
{
    if (outcome) {
        accept();
        return;
    }
    Diagnostic error = outcome.error();
    error.file = std::filesystem::path(error.file).filename().string();
    m_error->setText(toShown(error.file.empty() ? error.message : describe(error)) + ' ' + toShown(error.hint));
    m_error->show();
    m_accept->setEnabled(true);
}

} // namespace assay
