#pragma once

#include "afield/game.h"
#include "content.h"

namespace afield::shooter {

// The names that every level shares. docs/shooter.md describes them.
Vocabulary FixedVocabulary();
// Adds the monsters and items as classes, and the kinds of ammunition as fields of `spawned`.
void AddNamesOf(const Content& content, Vocabulary& vocabulary);

}  // namespace afield::shooter
