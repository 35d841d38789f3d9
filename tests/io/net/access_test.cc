#include <sys/stat.h>

#include "io/net/enet_transport.h"
#include "io/net/handshake.h"
#include "io/net/wire_bytes.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::HasSubstr;

std::string MessageOf(const absl::Status& status) { return std::string(status.message()); }

struct Ends {
  PacketSeal client;
  PacketSeal server;
};

Ends ShakeHands(const AccessKey& key) {
  const ClientHandshake client(key);
  const HelloAnswer answer = AnswerHello(key, 7, client.hello());
  return {client.Take(answer.reply).value().value().seal, answer.seal.value()};
}

std::string Sealed(PacketSeal& seal, std::string_view plain) {
  std::string datagram;
  seal.Seal(plain, datagram);
  return datagram;
}

TEST(Handshake, NeitherTheKeyNorTheMessageCrossesTheNetwork) {
  const AccessKey key{RandomSecret()};
  const ClientHandshake client(key);
  HelloAnswer answer = AnswerHello(key, 7, client.hello());
  HandshakeResult result = client.Take(answer.reply).value().value();
  const std::string sealed = Sealed(result.seal, "where the player stands");
  std::string plain;
  ASSERT_TRUE(answer.seal->Open(sealed, plain));
  EXPECT_EQ(plain, "where the player stands");
  EXPECT_EQ(result.match, 7);
  const std::string overheard = client.hello() + answer.reply + sealed;
  EXPECT_EQ(overheard.find(WireText(key.secret).substr(0, 8)), overheard.npos);
  EXPECT_EQ(overheard.find("player"), overheard.npos);
}

TEST(Handshake, EachRefusalSaysWhichSideLacksWhat) {
  const auto refusal = [](const AccessKey& at_client, const AccessKey& at_server) {
    const ClientHandshake client(at_client);
    const HelloAnswer answer = AnswerHello(at_server, 7, client.hello());
    EXPECT_FALSE(answer.seal.ok());
    return MessageOf(client.Take(answer.reply).status());
  };
  EXPECT_THAT(refusal({RandomSecret()}, {RandomSecret()}), HasSubstr("wrong key"));
  EXPECT_THAT(refusal({}, {RandomSecret()}), HasSubstr("needs a key"));
  EXPECT_THAT(refusal({RandomSecret()}, {}), HasSubstr("the server has none"));
}

TEST(Handshake, AnotherVersionIsToldSo) {
  const ClientHandshake client({});
  std::string hello = client.hello() + "more, in a later version";
  hello[1] = 9;
  ASSERT_TRUE(SessionOfHello(hello));
  HelloAnswer answer = AnswerHello({}, 7, hello);
  EXPECT_THAT(MessageOf(answer.seal.status()), HasSubstr("version 9"));
  answer.reply[9] = 9;
  EXPECT_THAT(MessageOf(client.Take(answer.reply).status()), HasSubstr("speaks version 9"));
}

TEST(Handshake, AChallengeWithAnyBitChangedOrForAnotherHelloIsNoAnswer) {
  const AccessKey key{RandomSecret()};
  const ClientHandshake client(key);
  const std::string reply = AnswerHello(key, 7, client.hello()).reply;
  for (size_t i = 0; i < reply.size(); ++i) {
    std::string changed = reply;
    changed[i] ^= 0x10;
    EXPECT_FALSE(client.Take(changed).value()) << i;
  }
  EXPECT_FALSE(ClientHandshake(key).Take(reply).value());
}

TEST(Handshake, ARecordedSessionCannotBePlayedAgain) {
  const AccessKey key{RandomSecret()};
  const ClientHandshake client(key);
  PacketSeal seal = client.Take(AnswerHello(key, 7, client.hello()).reply).value().value().seal;
  std::string plain;
  EXPECT_FALSE(AnswerHello(key, 7, client.hello()).seal->Open(Sealed(seal, "fire"), plain));
}

TEST(PacketSeal, OpensEachDatagramOnceInAnyOrder) {
  Ends ends = ShakeHands({});
  std::vector<std::string> sent;
  sent.reserve(1100);
  for (int i = 0; i < 1100; ++i) sent.push_back(Sealed(ends.client, "fire"));
  std::string plain;
  for (const size_t i : {5U, 2U, 1099U, 76U, 600U}) {
    EXPECT_TRUE(ends.server.Open(sent[i], plain)) << i;
    EXPECT_FALSE(ends.server.Open(sent[i], plain)) << i;
  }
  EXPECT_FALSE(ends.server.Open(sent[75], plain)) << "too old to tell";
  EXPECT_FALSE(ends.client.Open(sent[700], plain)) << "reflected";
}

TEST(PacketSeal, RefusesAnyChangeAndStillOpensTheOriginal) {
  Ends ends = ShakeHands({});
  const std::string sent = Sealed(ends.client, "fire");
  std::string plain;
  for (size_t i = 0; i < sent.size(); ++i) {
    std::string changed = sent;
    changed[i] ^= 0x40;
    EXPECT_FALSE(ends.server.Open(changed, plain)) << i;
    EXPECT_FALSE(ends.server.Open(sent.substr(0, i), plain)) << i;
  }
  EXPECT_TRUE(ends.server.Open(sent, plain));
}

TEST(AccessKey, IsTheSameHoweverAnEditorSavedIt) {
  using std::string_literals::operator""s;
  const ScratchFolder folder;
  const Secret typed = AccessKey::FromText("key").value().secret;
  std::string warnings;
  const Warn warn = [&](std::string_view message) { warnings += message; };
  for (const std::string& saved : {"\xef\xbb\xbfkey\r\n"s,
                                   "\xff\xfe"
                                   "k\0e\0y\0\r\0\n\0"s}) {
    const std::string path = folder.Write("key", saved);
    chmod(path.c_str(), 0644);
    EXPECT_EQ(AccessKey::Load(path, warn).value().secret, typed);
  }
  EXPECT_THAT(warnings, AllOf(HasSubstr("can be guessed"), HasSubstr("chmod 600")));
  EXPECT_NE(AccessKey::FromText("Key").value().secret, typed);
  EXPECT_THAT(MessageOf(AccessKey::Load(folder.Write("blank", " \n"), warn).status()),
              HasSubstr("blank"));
}

TEST(ServerAddress, IsLoopbackUnlessAHostIsGiven) {
  for (const char* text : {"7777", ":7777", "127.0.0.1:7777"}) {
    EXPECT_EQ(ServerAddress::Resolve(text).value().ToString(), "127.0.0.1:7777");
  }
  EXPECT_FALSE(ServerAddress::Resolve("192.0.2.1:1").value().is_loopback());
  for (const char* text : {"", "127.0.0.1", "127.0.0.1:", ":65536", ":-1", ":77x", "[::1]:7777",
                           "192.168.1:7777", "1.2.3.256:7777", "0:7777", "gpsd://127.0.0.1:2947"}) {
    EXPECT_FALSE(ServerAddress::Resolve(text).ok()) << text;
  }
}

// It is refused before any socket is opened.
TEST(EnetTransport, NeedsAKeyBeyondLoopback) {
  EXPECT_THAT(MessageOf(EnetTransport::Serve({0, 0}, {}).status()), HasSubstr("needs a key"));
}

TEST(EnetTransport, SaysWhenItsPortIsTaken) {
  const auto first = EnetTransport::Serve(ServerAddress::Resolve("0").value(), {}).value();
  ASSERT_NE(first->address().port, 0);
  EXPECT_THAT(MessageOf(EnetTransport::Serve(first->address(), {}).status()),
              HasSubstr("Choose another port"));
}

}  // namespace
}  // namespace afield
