#include "analysis/core/report/picture_pipe.h"

#include "analysis/core/graph.h"

#include <QFile>
#include <QProcess>

#include <nlohmann/json.hpp>

#include <cmath>

/// Null stands for no value.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    // NOLINTBEGIN(readability-identifier-naming): the library's names
    static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
    static void from_json(const json& in, std::optional<T>& value)
    {
        value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
    }
    // NOLINTEND(readability-identifier-naming)
};

namespace assay {

// NOLINTBEGIN(readability-identifier-naming): the library's names
/// There may be a million points, so they go without their keys and what is not drawn.
void to_json(nlohmann::json& out, const FigurePoint& point)
{
    out = nlohmann::json::array({point.x, point.y, point.until, point.interval, point.isRinged});
}

void from_json(const nlohmann::json& in, FigurePoint& point)
{
    point.x = in.at(0).get<std::optional<double>>().value_or(NAN);
    in.at(1).get_to(point.y);
    in.at(2).get_to(point.until);
    in.at(3).get_to(point.interval);
    in.at(4).get_to(point.isRinged);
}

void to_json(nlohmann::json& out, const FigureSeries& series)
{
    out = nlohmann::json::array({series.name, series.colour, series.values});
}

/// JSON writes NaN as null.
void from_json(const nlohmann::json& in, FigureSeries& series)
{
    in.at(0).get_to(series.name);
    in.at(1).get_to(series.colour);
    for (const nlohmann::json& value : in.at(2)) {
        series.values.push_back(value.get<std::optional<double>>().value_or(NAN));
    }
}

void to_json(nlohmann::json& out, const std::shared_ptr<const Graph>& graph)
{
    out = graph ? nlohmann::json(encodeGraph(*graph)) : nlohmann::json();
}

void from_json(const nlohmann::json& in, std::shared_ptr<const Graph>& graph)
{
    graph =
        in.is_null() ? nullptr : std::make_shared<const Graph>(decodeGraph(in.get<std::string>()).value_or(Graph()));
}
// NOLINTEND(readability-identifier-naming)

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FigureAxis, title, isLog, isReversed, isWhole, from, to, ticks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Curve, name, colour, style, points)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FigureMarker, at, label, isLevel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FigureSpan, from, to, label, isUnknown)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Figure, kind, title, categoryAxis, valueAxis, valueUnit, valueLimit, categories,
                                   series, binRange, hasWholeBins, x, y, curves, markers, spans, graph)

Result<std::vector<std::string>> drawElsewhere(std::span<const Figure> figures, PictureFormat format)
{
    std::error_code unknown;
    const std::filesystem::path program =
        std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename("assay");
    QProcess process;
    process.start(QFile::decodeName(program.c_str()), {"--draw"});
    const nlohmann::json request{{"format", format}, {"figures", figures}};
    process.write(request.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace).c_str());
    process.closeWriteChannel();
    process.waitForFinished();
    std::vector<std::string> pictures;
    while (process.canReadLine()) {
        pictures.push_back(QByteArray::fromBase64(process.readLine()).toStdString());
    }
    if (pictures.size() != figures.size()) {
        return Failure({"no_pictures", Severity::Note,
                        "The figures are given as tables, as this program is not there to draw them.",
                        program.string()});
    }
    return pictures;
}

Result<std::string> answerDrawing(std::string_view request, const FigureDrawer& draw)
{
    try {
        const nlohmann::json root = nlohmann::json::parse(request);
        std::vector<Figure> figures = root.at("figures");
        for (Figure& figure : figures) {
            for (FigureSeries& series : figure.series) {
                series.values.resize(figure.categories.size());
            }
        }
        std::string answer;
        for (const std::string& picture : draw(figures, root.at("format"))) {
            answer += QByteArray::fromStdString(picture).toBase64().toStdString() + '\n';
        }
        return answer;
    } catch (const nlohmann::json::exception& error) {
        return failure("bad_document", "-", error.what());
    }
}

} // namespace assay
