// The planted games without their bugs, as another build for --against.
#include "afield/program.h"
#include "tests/planted/planted_games.h"

int main(int argc, char** argv) {
  constexpr afield::Edition kFixed = afield::Edition::kFixed;
  return afield::Main(
      argc, argv,
      afield::Program{.games = {afield::OdometerGame(kFixed), afield::DartGame(kFixed),
                                afield::CoinGame(kFixed), afield::TrapGame(kFixed)}});
}
