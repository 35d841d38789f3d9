// What lies about a level: items, which are picked up by walking to them, and crates.
#pragma once

#include "match.h"

namespace afield::shooter {

EntityId SpawnItem(Match& match, const Item& item);
// The nearest player in reach who has a use for an item takes it.
void PickUpItems(Match& match);
// Whether the item would do the player any good.
bool Wants(View view, const Fighter& fighter, const Item& item);

// Crates are rigid bodies, which shots and blasts push about.
void SpawnCrate(Match& match, const CrateDef& def, bool roams);

}  // namespace afield::shooter
