// Batches that are interrupted, or shared among processes.

#include "batch/batch_fixture.h"
#include "batch/shard.h"
#include "render/kernel.h"

namespace matprev {
namespace {

using Farm = Library;

/// Slow enough that a kill lands while there is work left.
constexpr const char* slower = "--size 32 --samples 32";

TEST_F(Farm, ShardsSplitFramesEvenly) {
    for (const int total : {1, 6, 48, 107, 10800}) {
        for (const int count : {1, 4, 7, 50}) {
            std::vector<int> owners(static_cast<size_t>(total));
            for (int number = 1; number <= count; ++number) {
                int size = 0;
                for (int position = 0; position < total; ++position) {
                    const int owned = int(Shard{number, count}.owns(position, total));
                    owners[size_t(position)] += owned;
                    size += owned;
                }
                EXPECT_LT(std::abs(size * count - total), count) << total << " in " << count;
            }
            EXPECT_EQ(std::ranges::count(owners, 1), total);
        }
    }
    EXPECT_EQ(parse_shard("08/010").number, 8);
}

TEST_F(Farm, TheLastShardWritesTheGalleryEvenIfAMaterialIsBroken) {
    write_materials(2);
    write("lib/z.json", R"({"model": "lambert", "color": {"texture": "gone.png"}})");
    EXPECT_EQ(batch("lib -o out --frames 4 --shard 4/4", 1), (Counts{0, 0, 3}));
    EXPECT_EQ(batch("lib -o out --frames 4 --shard 1/4"), (Counts{3, 0, 0}));
    EXPECT_EQ(batch("lib -o out --frames 4 --shard 3/4", 1), (Counts{2, 0, 1}));
    EXPECT_FALSE(fs::exists("out/index.html"));
    EXPECT_EQ(batch("lib -o out --frames 4 --gallery-only", 1), (Counts{0, 5, 7}));
    EXPECT_TRUE(mentions(read_bytes("out/index.html"), {"not rendered yet"}));
    EXPECT_EQ(batch("lib -o out --frames 4 --shard 2/4"), (Counts{3, 0, 0}));
    EXPECT_FALSE(mentions(read_bytes("out/index.html"), {"not rendered yet"}));
}

TEST_F(Farm, InstructionSetsDoNotRedoEachOthersFrames) {
    write_materials(1);
    batch("lib -o out --frames 2 --isa baseline");
    fs::remove("out/m0/.matprev-record");
    for (const std::string& isa : supported_isas())
        EXPECT_EQ(batch("lib -o out --frames 2 --isa " + isa), (Counts{0, 2, 0}));
}

TEST_F(Farm, PrintedCommandsRunTogetherUnderGnuParallel) {
    if (shell("parallel --version").status != 0) GTEST_SKIP() << "GNU parallel is not installed";
    write_materials(3);
    batch("lib -o local --frames 5 --set 'color=[1, 0, 0]'");
    fs::rename("lib", "it's $(touch hit); {} `a` é");
    const Outcome printed = matprev(fmt::format(
        "batch --print-commands it* --shards=4 -o '-o ut' --frames 5 --set 'color=[1, 0, 0]' {}",
        small));
    ASSERT_EQ(std::ranges::count(printed.out, '\n'), 4) << printed.err;
    write("elsewhere/commands", printed.out);
    const Outcome run = shell("cd elsewhere && HOME=$PWD parallel -j4 <commands");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(compare_frames("-o ut", "local"), 15);
    EXPECT_TRUE(fs::exists("-o ut/index.html"));
    EXPECT_EQ(shell("find . -name hit").out, "");
    EXPECT_EQ(matprev("batch it* -o 'two\nlines' --print-commands").status, 2);
}

TEST_F(Farm, AKilledBatchLeavesWholeFilesAndResumes) {
    write_materials(4);
    batch("lib -o whole --frames 12", 0, slower);
    int frames = 0;
    for (const auto& [signal, awaited] :
         {std::pair{9, "m0/0003"}, {15, "m1/0012"}, {9, "m2/0007"}}) {
        const Outcome run = shell(fmt::format(
            "{} batch lib -o out --frames 12 --threads 1 {} & "
            "while [ ! -e out/{}.png ] && kill -0 $!; do sleep 0.001; done; kill -{} $!; wait $!",
            program, slower, awaited, signal));
        EXPECT_EQ(run.status, 128 + signal);
        frames = compare_frames("out", "whole");
    }
    write("out/m2/.matprev-0badf00d.part", "half a frame");
    EXPECT_EQ(batch("lib -o out --frames 12", 0, slower), (Counts{48 - frames, frames, 0}));
    EXPECT_EQ(compare_frames("out", "whole"), 48);
    EXPECT_EQ(shell("find out -name '*.part'").out, "");
}

TEST_F(Farm, AFullDiskStopsTheBatchAndLosesNothing) {
    const std::string mount =
        "mkdir -p disk && unshare -rm sh -c \"mount -t tmpfs -o size=64k none disk";
    if (shell(mount + '"').status != 0) GTEST_SKIP() << "cannot mount a small disk";
    write_materials(3);
    batch("lib -o whole --frames 12");
    const Outcome run = shell(fmt::format(
        R"({} && {} batch lib -o disk --frames 12 {}; status=\$?; cp -a disk out; exit \$status")",
        mount, program, small));
    EXPECT_EQ(run.status, 2);
    EXPECT_TRUE(mentions(run.err, {"No space left"}));
    const int frames = compare_frames("out", "whole");
    EXPECT_GT(frames, 0);
    EXPECT_EQ(batch("lib -o out --frames 12"), (Counts{36 - frames, frames, 0}));
}

TEST_F(Farm, SlurmArraysStopAtAThousandTasksAndKeepTheUsersThrottle) {
    write_materials(1);
    write("bin/sbatch", "#!/bin/sh\necho \"$*\" >>calls; cat >>scripts; wc -l <calls\n");
    fs::permissions("bin/sbatch", fs::perms::owner_all);
    const Outcome run =
        shell(fmt::format("PATH=$PWD/bin:$PATH {} batch lib -o out --frames 3000 --slurm --shards "
                          "2500 --sbatch=--array=%5",
                          program));
    ASSERT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(shell("sed 's/.*[.]log //' calls").out,
              "--array=1-1000%5 --parsable\n"
              "--array=1-1000%5 --dependency=afterany:1 --parsable\n"
              "--array=1-500%5 --dependency=afterany:1:2 --parsable\n"
              "--dependency=afterany:1:2:3 --parsable\n");
    EXPECT_TRUE(mentions(read_bytes("scripts"), {"$((SLURM_ARRAY_TASK_ID + 2000))/2500"}));
}

TEST_F(Farm, SlurmGivesTheSamePixelsAfterATaskIsKilled) {
    write_materials(4);
    const Outcome run = shell(fmt::format("'" SOURCE_DIR "/tools/slurm-node' bash '" SOURCE_DIR
                                          "/tests/batch/drive_slurm.sh' {} --size 32 --samples 192",
                                          program));
    if (run.status == 77) GTEST_SKIP() << run.err;
    ASSERT_EQ(run.status, 0) << run.out << run.err;
    EXPECT_TRUE(mentions(read_bytes("after-kill.html"), {"not rendered yet"}));
    EXPECT_FALSE(mentions(read_bytes("it's 100%j/index.html"), {"not rendered yet"}));
    batch("lib -o local --frames 12", 0, "--size 32 --samples 192");
    EXPECT_EQ(compare_frames("it's 100%j", "local"), 48);
}

}  // namespace
}  // namespace matprev
