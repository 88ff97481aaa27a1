#include "page/page.h"

#include <fmt/format.h>
#include <shared_style.h>
#include <shared_widgets.h>

#include "base/text.h"

namespace matprev {

std::string make_page(std::string_view html, std::string_view json) {
    constexpr std::string_view marker = "<!-- shared -->";
    const size_t at = html.find(marker);
    // Only "<" can end a script element early, and in JSON it stands only within strings.
    return fmt::format(
        "{}<style>\n{}</style>\n<script id=\"data\" type=\"application/json\">{}</script>\n"
        "<script>\n{}</script>{}",
        html.substr(0, at), shared_style, replace_all(json, '<', "\\u003c"), shared_widgets,
        html.substr(at + marker.size()));
}

}  // namespace matprev
