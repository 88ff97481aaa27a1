#pragma once

#include <algorithm>
#include <iterator>

namespace matprev {

template <class List, class More>
void append(List& list, const More& more) {
    list.insert(list.end(), std::begin(more), std::end(more));
}

template <class List, class Item>
bool contains(const List& list, const Item& item) {
    return std::ranges::find(list, item) != std::end(list);
}

}  // namespace matprev
