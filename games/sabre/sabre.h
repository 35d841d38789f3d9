#pragma once

#include "afield/game.h"

// A blade in each hand: the roles "gun" (right) and "hand" (left). A fast stroke cuts a note, and
// another soon takes its place. A bag hangs from a hook, and swings when it is struck.
afield::GameDefinition SabreGame();
