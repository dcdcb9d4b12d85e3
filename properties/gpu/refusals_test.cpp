// What the emulator lacks fails the build, and the message names it and says what to do.
#include <filesystem>

#include "properties/support/command.hpp"

namespace lockstep::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class EmulatorBuild : public Command {
 protected:
  [[nodiscard]] Finished compile(const std::string& source, const std::string& options = "") const {
    folder.write("user.cu", source);
    return shell("c++ -std=c++20 -x c++ -include cuda_runtime.h -c user.cu -I'" +
                 std::filesystem::absolute("gpu/emulator/include").string() + "' " + options);
  }

  [[nodiscard]] std::string errors_of(const std::string& source) const {
    const Finished run = compile(source);
    EXPECT_NE(run.status, 0);
    return run.err;
  }
};

TEST_F(EmulatorBuild, RefusesRuntimeCalls) {
  EXPECT_THAT(errors_of("void start(float** p) { cudaMalloc(p, 4); }"),
              AllOf(HasSubstr("cudaMalloc"), HasSubstr("gpu::Buffer of lockstep/gpu.hpp")));
}

TEST_F(EmulatorBuild, AllowsRuntimeCallsInUnusedHelpers) {
  const Finished run =
      compile("inline bool idle() { return cudaDeviceSynchronize() == cudaSuccess; }");
  EXPECT_EQ(run.status, 0) << run.err;
}

TEST_F(EmulatorBuild, RefusesLibraries) {
  EXPECT_THAT(errors_of("#include <cub/cub.cuh>\n#include <mma.h>\n"),
              AllOf(HasSubstr("cub/cub.cuh"), HasSubstr("mma.h"), HasSubstr("CUDA_ONLY")));
}

TEST_F(EmulatorBuild, RefusesGridSyncAndTextures) {
  EXPECT_THAT(errors_of(R"(#include <cooperative_groups.h>
      __global__ void meet(float* out, cudaTextureObject_t image) {
        *out = tex2D<float>(image, 0.5F, 0.5F);
        cooperative_groups::this_grid().sync();
      })"),
              AllOf(HasSubstr("no grid-wide sync: register"), HasSubstr("no textures")));
}

TEST_F(EmulatorBuild, RefusesClusters) {
  EXPECT_THAT(
      errors_of("__global__ void __cluster_dims__(2, 1, 1) pair() {}\nauto* launched = pair;"),
      HasSubstr("no clusters: register"));
}

TEST_F(EmulatorBuild, FailsOnChevronsAndPtx) {
  EXPECT_THAT(errors_of("__global__ void idle() {}\nvoid start() { idle<<<1, 1>>>(); }"),
              HasSubstr("user.cu:2"));
  EXPECT_THAT(
      errors_of(
          "__global__ void lane(int* out) {\nasm(\"mov.u32 %0, %%laneid;\" : \"=r\"(*out)); }"),
      HasSubstr("mov.u32"));
}

TEST_F(EmulatorBuild, MayBeGivenAnArchitecture) {
  const std::string source = "#if __CUDA_ARCH__ < 800\n#error too old\n#endif\n";
  EXPECT_THAT(errors_of(source), HasSubstr("too old"));
  EXPECT_EQ(compile(source, "-D__CUDA_ARCH__=900").status, 0);
}

}  // namespace
}  // namespace lockstep::tests
