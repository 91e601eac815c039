// Cooked assets on their way to other machines: the cache, and packs.
#include "end_to_end/small_game.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"

#include <galley/blob.hpp>
#include <galley/content_manager.hpp>
#include <galley/device_context.hpp>

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace galley::test {

namespace fs = std::filesystem;

namespace {

/// A port on loopback that is this object's, and where nothing answers.
class SilentPort {
public:
    SilentPort() {
        setenv("no_proxy", "127.0.0.1", 1);
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        REQUIRE(bind(socket_, reinterpret_cast<sockaddr*>(&address), size) == 0);
        REQUIRE(getsockname(socket_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
        host = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
    }
    SilentPort(const SilentPort&) = delete;
    SilentPort& operator=(const SilentPort&) = delete;
    ~SilentPort() { close(socket_); }

    /// Connections then succeed and hang, where otherwise they are refused.
    void take_connections() const { REQUIRE(listen(socket_, 64) == 0); }

    std::string host;

private:
    int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

/// A WebDAV server from which anyone may read, and to which the token `secret` may write.
class Nginx {
public:
    Nginx() {
        const std::string host = SilentPort().host;
        url = fmt::format("http://{}/cache", host);
        home_.write("www/.keep", "");
        home_.write("nginx.conf", fmt::format(R"(
            master_process off; pid nginx.pid; events {{}}
            http {{
                access_log off;
                client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
                uwsgi_temp_path temp; scgi_temp_path temp;
                map "$request_method $http_authorization" $refused {{
                    default 1; "GET " 0; "GET Bearer secret" 0; "PUT Bearer secret" 0;
                }}
                server {{
                    listen {}; root www;
                    if ($refused) {{ return 403; }}
                    dav_methods PUT; create_full_put_path on; client_max_body_size 4m;
                }}
            }})",
                                              host));
        const ProgramResult started = control({});
        INFO(started.err);
        REQUIRE(started.status == 0);
    }
    Nginx(const Nginx&) = delete;
    Nginx& operator=(const Nginx&) = delete;
    ~Nginx() { control({"-s", "stop"}); }

    [[nodiscard]] fs::path stored() const { return home_ / "www/cache"; }

    std::string url;

private:
    ProgramResult control(std::vector<std::string> words) const {
        // Debian keeps it off the PATH of all but root.
        const std::string nginx = fs::exists("/usr/sbin/nginx") ? "/usr/sbin/nginx" : "nginx";
        words.insert(words.begin(),
                     {nginx, "-p", home_.path(), "-c", "nginx.conf", "-e", "error.log"});
        return run_program(words);
    }

    ScratchFolder home_;
};

struct CacheToken {
    explicit CacheToken(const char* token) { setenv("GALLEY_CACHE_TOKEN", token, 1); }
    CacheToken(const CacheToken&) = delete;
    CacheToken& operator=(const CacheToken&) = delete;
    ~CacheToken() { unsetenv("GALLEY_CACHE_TOKEN"); }
};

void damage_files(const fs::path& folder) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_regular_file()) continue;
        std::fstream file(entry.path(), std::ios::in | std::ios::out | std::ios::binary);
        file.seekp(static_cast<std::streamoff>(entry.file_size() / 2));
        file << "damage";
    }
}

/// Two checkouts share a cache, whose entries lie in `stored`.
void check_shared_cache(const std::string& location, const fs::path& stored) {
    const SmallGame first;
    const SmallGame second;
    first.build({"--cache", location, "--cache-read-only"}, "unshared");
    CHECK_FALSE(fs::exists(stored));

    CHECK(first.build({"--cache", location}).err.empty());
    CHECK(second.build({"--cache", location}).having("cached") == SmallGame::all);
    CHECK(second.outputs() == first.outputs());
    CHECK(second.build({"--cache", location}).having("up-to-date") == SmallGame::all);

    second.write("crate.mtl", textured_mtl("wood.tga") + "Ns 9\n");
    CHECK(second.build({"--cache", location}, "edited").having("cooked") == Names{"my crate.obj"});

    for (const std::string kind : {"files", "records"}) {
        damage_files(stored / kind);
        CHECK(first.build({"--cache", location}, kind).having("cooked") == SmallGame::all);
        CHECK(first.outputs(kind) == first.outputs());
    }
    CHECK(first.build({"--cache", location}, "mended").having("cached") == SmallGame::all);
}

struct BlobGame : GameProject {
    BlobGame() { write("galley.toml", "[[rule]]\nmatch = '**'\nprocessor = 'copy'\n"); }

    /// Builds, and returns the line that `pack` prints.
    std::string pack(const std::string& file, std::vector<std::string> options = {}) const {
        build();
        options.insert(options.begin(), {"pack", "out", "-o", file});
        return run(options).out;
    }

    /// What a game that mounts these packs in order loads as `name`.
    [[nodiscard]] std::string load(const std::vector<std::string>& packs, const char* name) const {
        DeviceContext context;
        ContentManager content(context);
        for (const std::string& file : packs) REQUIRE(content.mount((home() / file).c_str()));
        const auto blob = content.load<Blob>(name);
        if (!blob) return "absent";
        const auto bytes = (*blob)->bytes();
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }
};

}  // namespace

TEST_CASE("a cache folder serves another checkout, and a damaged entry is a miss") {
    const ScratchFolder folder;
    check_shared_cache(folder / "cache", folder / "cache");
}

TEST_CASE("an HTTP cache serves another checkout, and a damaged entry is a miss") {
    const Nginx server;
    const CacheToken token("secret");
    check_shared_cache(server.url, server.stored());
}

TEST_CASE("a cache that refuses writes still serves, and no token is shown") {
    const Nginx server;
    const SmallGame project;
    {
        const CacheToken token("secret");
        project.write("galley.toml", "[[rule]]\nmatch = '*.dat'\nprocessor = 'copy'\n");
        project.write("large.dat", noise(3'000'000));
        CHECK(project.build({"--cache", server.url}, "first").err.empty());
    }
    project.write("box.bin", triangle_bin(2));
    const BuildRun anonymous = project.build({"--cache", server.url});
    CHECK(anonymous.having("cached") == Names{"large.dat", "my crate.obj", "wood.tga"});
    CHECK_THAT(anonymous.err, mentions("warning: the server answered PUT with status 403"));

    const CacheToken token("mistaken");
    const BuildRun refused = project.build({"--cache", server.url}, "refused");
    CHECK(refused.status == 0);
    CHECK_THAT(refused.err, mentions("GALLEY_CACHE_TOKEN") && !mentions("mistaken"));
}

TEST_CASE("a file that is too large for the server keeps no other out of the cache") {
    const Nginx server;
    const CacheToken token("secret");
    const BlobGame project;
    project.write("large", noise(5'000'000));
    project.write("small", "text");
    CHECK_THAT(project.build({"--cache", server.url, "-j", "1"}, "first").err,
               mentions("too large"));
    CHECK(project.build({"--cache", server.url}).having("cached") == Names{"small"});
}

TEST_CASE("a server that is down or silent costs one warning") {
    const SilentPort port;
    if (GENERATE(false, true)) port.take_connections();
    const SmallGame project;
    // Were each asset to wait for the server, these would outlast the test.
    for (int i = 0; i < 400; ++i) project.write(fmt::format("{}.obj", i), quad_obj());
    const BuildRun build =
        project.build({"--cache", "http://me:password@" + port.host, "--strict"});
    CHECK(build.status == 0);
    CHECK(build.having("cooked").size() == 403);
    CHECK(std::ranges::count(build.err, '\n') == 1);
    CHECK_THAT(build.err, mentions("building without the cache") && !mentions("password"));
}

TEST_CASE("a pack holds the named assets and what they refer to") {
    const SmallGame project;
    project.build();
    CHECK_THAT(project.run({"pack", "out", "-o", "a.glypak", "MY CRATE.obj"}).out,
               mentions("2 packed"));
    CHECK(project.run({"verify", "a.glypak"}).out == "2 checked, 0 at fault\n");

    const auto refusal = [&](const std::string& name) {
        const ProgramResult result = project.run({"pack", "out", "-o", "b.glypak", name});
        CHECK(result.status == 1);
        CHECK_FALSE(fs::exists(project.home() / "b.glypak"));
        return result.err;
    };
    CHECK_THAT(refusal("gone.obj"), mentions("no asset is named `gone.obj`"));
    fs::rename(project.cooked("wood.tga"), project.home() / "elsewhere.gly");
    fs::create_symlink("../elsewhere.gly", project.cooked("wood.tga"));
    CHECK_THAT(refusal("my crate.obj"), mentions("wood.tga.gly: error: this is a link"));
    CHECK(project.run({"pack", "out", "-o", "a.glypak", "--follow-links"}).status == 0);
    fs::rename(project.home() / "elsewhere.gly", project.cooked("wood.tga"));
    fs::resize_file(project.cooked("wood.tga"), 40);
    CHECK_THAT(refusal("my crate.obj"),
               mentions("wood.tga.gly: error: the cooked file is damaged"));
    fs::remove(project.cooked("wood.tga"));
    CHECK_THAT(refusal("my crate.obj"), mentions("refers to `wood.tga`"));
}

TEST_CASE("a pack is reproducible, stores equal data once, and compresses where that pays") {
    const BlobGame project;
    const std::string block = noise(300'000);
    project.write("a.dat", block);
    project.write("copy/of/a.dat", block);
    // The chunks of a .gly are compressed apart, so only the pack can use this repetition.
    project.write("twice.dat", block + block + block + block);
    project.pack("one.glypak");
    fs::remove_all(project.home() / "out");
    project.pack("two.glypak");

    const std::string pack = read_file(project.home() / "one.glypak");
    CHECK((pack == read_file(project.home() / "two.glypak")));
    CHECK(pack.size() < 2 * block.size() + 5000);
    CHECK((project.load({"one.glypak"}, "Copy\\of\\A.dat") == block));
    CHECK((project.load({"one.glypak"}, "twice.dat") == block + block + block + block));
}

TEST_CASE("a patch does not delete an asset that failed to cook") {
    const SmallGame project;
    project.build();
    project.run({"pack", "out", "-o", "base.glypak"});
    project.write("box.gltf", "{");
    project.build();
    const ProgramResult result =
        project.run({"pack", "out", "-o", "a.glypak", "--base", "base.glypak"});
    CHECK(result.status == 1);
    CHECK_THAT(result.err, mentions("delete `box.gltf`"));
}

TEST_CASE("a patch holds what changed and hides what was deleted") {
    const BlobGame project;
    for (const char* name : {"same", "changed", "deleted"}) project.write(name, "old");
    project.pack("base");
    project.write("changed", "new");
    project.write("added", "new");
    fs::remove(project.source("deleted"));
    CHECK_THAT(project.pack("patch", {"--base", "base"}), mentions("2 packed, 1 deleted"));
    CHECK(project.load({"base", "patch"}, "same") == "old");
    CHECK(project.load({"base", "patch"}, "changed") == "new");
    CHECK(project.load({"base", "patch"}, "added") == "new");
    CHECK(project.load({"base", "patch"}, "deleted") == "absent");

    project.write("deleted", "old");
    CHECK_THAT(project.pack("next", {"--base", "base", "--base", "patch"}),
               mentions("1 packed, 0 deleted"));
    CHECK(project.load({"base", "patch", "next"}, "deleted") == "old");

    fs::resize_file(project.home() / "base", 60);
    CHECK_THAT(project.run({"pack", "out", "-o", "bad", "--base", "base"}).err,
               mentions("damaged"));
}

}  // namespace galley::test
