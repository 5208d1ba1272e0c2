#include "verify/hunt/ptx_spellings.h"

#include <algorithm>

namespace pixparity::hunt {
namespace {

constexpr unsigned ints = type_set(Type::s16, Type::u16, Type::s32, Type::u32, Type::s64, Type::u64);
constexpr unsigned f32 = type_set(Type::f32);
constexpr unsigned reals = ints | f32;
constexpr unsigned pred = type_set(Type::pred);
constexpr unsigned pairs = type_set(Type::s16x2, Type::u16x2);
constexpr unsigned quads = type_set(Type::s8x4, Type::u8x4);
constexpr unsigned pairs_or_quads = pairs | quads;
constexpr unsigned any = ~0U;

/// The last operand of a video instruction is merged or added in.
constexpr std::string_view video = "0! 1! 0!";

// The first that serves a type is taken. The writer masks the counts that PTX leaves undefined or reads in
// another way, and writes what has no opcode here.
constexpr PtxSpelling ptx_table[] = {
    {Op::add, ints, "add.{t}"},
    {Op::add, f32, "add.rn.f32"},
    {Op::add, pairs, "add.{t}", "0! 1!", 90},
    {Op::add, quads, "vadd4.u32.u32.u32", video},
    {Op::sub, ints, "sub.{t}"},
    {Op::sub, f32, "sub.rn.f32"},
    {Op::sub, pairs_or_quads, "vsub{n}.u32.u32.u32", video},
    {Op::neg, ints, "neg.s{w}"},
    {Op::neg, f32, "neg.f32"},
    {Op::mul, ints, "mul.lo.{t}"},
    {Op::mul, f32, "mul.rn.f32"},
    {Op::div, ints, "div.{t}"},
    {Op::rem, ints, "rem.{t}"},
    {Op::mul_hi, ints, "mul.hi.{t}"},
    {Op::max, reals, "max.{t}"},
    {Op::max, pairs, "max.{t}", "0! 1!", 90},
    {Op::max, quads, "vmax4.{s}32.{s}32.{s}32", video},
    {Op::min, reals, "min.{t}"},
    {Op::min, pairs, "min.{t}", "0! 1!", 90},
    {Op::min, quads, "vmin4.{s}32.{s}32.{s}32", video},
    {Op::max_relu, any, "max.relu.{t}", "0! 1!", 90},
    {Op::min_relu, any, "min.relu.{t}", "0! 1!", 90},
    {Op::abs, reals, "abs.{t}"},
    {Op::abs_diff, type_set(Type::s32, Type::u32), "vabsdiff.{t}.{t}.{t}", "0! 1!"},
    {Op::abs_diff, pairs_or_quads, "vabsdiff{n}.{s}32.{s}32.{s}32", video},
    {Op::less, reals, "setp.lt.{t}"},
    {Op::less_equal, reals, "setp.le.{t}"},
    {Op::equal, reals, "setp.eq.{t}"},
    {Op::greater, reals, "setp.gt.{t}"},
    {Op::greater_equal, reals, "setp.ge.{t}"},
    {Op::not_equal, ints, "setp.ne.{t}"},
    {Op::not_equal, f32, "setp.neu.f32"},
    {Op::is_zero, any, "cnot.b{w}"},
    {Op::mask, any, ""},
    {Op::select, reals, "selp.{t}", "1 2 0"},
    {Op::select_sign, any, "slct.{t}.s32"},
    {Op::bit_and, ints, "and.b{w}"},
    {Op::bit_or, ints, "or.b{w}"},
    {Op::bit_xor, ints, "xor.b{w}"},
    {Op::bit_not, ints, "not.b{w}"},
    {Op::bit_and, pred, "and.pred"},
    {Op::bit_or, pred, "or.pred"},
    {Op::bit_xor, pred, "xor.pred"},
    {Op::bit_not, pred, "not.pred"},
    {Op::shl, ints, "shl.b{w}"},
    {Op::shr, ints, "shr.{t}"},
    {Op::shl_clamp, any, "shl.b{w}"},
    {Op::shr_clamp, any, "shr.{t}"},
    {Op::funnel, any, "shf.r.wrap.b32"},
    {Op::funnel_clamp, any, "shf.r.clamp.b32"},
    {Op::funnel_left, any, "shf.l.wrap.b32"},
    {Op::funnel_left_clamp, any, "shf.l.clamp.b32"},
    {Op::byte_perm, any, "prmt.b32"},
    {Op::permute, any, "prmt.b32"},
    {Op::permute_mode, any, "prmt.b32", "0 1 2"},
    {Op::lop3, any, "lop3.b32"},
    {Op::popcount, any, "popc.b{w}"},
    {Op::clz, any, "clz.b{w}"},
    {Op::find_top, any, "bfind.{t}"},
    {Op::find_shift, any, "bfind.shiftamt.{t}"},
    {Op::reverse, any, "brev.b{w}"},
    {Op::extract, any, "bfe.{t}"},
    {Op::insert, any, "bfi.b{w}"},
    {Op::bit_mask, any, "bmsk.wrap.b32"},
    {Op::bit_mask_clamp, any, "bmsk.clamp.b32"},
    {Op::extend, any, "szext.wrap.{t}"},
    {Op::extend_clamp, any, "szext.clamp.{t}"},
    {Op::convert, any, ""},
    {Op::join, any, ""},
    {Op::high, any, ""},
    {Op::saturate, any, "cvt.sat.{t}.s32", "0!"},
    {Op::saturate_unsigned, any, "cvt.sat.{t}.u32", "0!"},
    {Op::saturate_long, any, "cvt.sat.{t}.s64", "0!"},
    {Op::pack_sat, any, "cvt.pack.sat.{s}16.s32", "0! 1!"},
    {Op::add_sat, type_set(Type::s32), "add.sat.s32"},
    {Op::sub_sat, type_set(Type::s32), "sub.sat.s32"},
    {Op::add_sat, type_set(Type::u32), "vadd.u32.u32.u32.sat", "0! 1!"},
    {Op::sub_sat, type_set(Type::u32), "vsub.u32.u32.u32.sat", "0! 1!"},
    {Op::add_sat, pairs_or_quads, "vadd{n}.{s}32.{s}32.{s}32.sat", video},
    {Op::sub_sat, pairs_or_quads, "vsub{n}.{s}32.{s}32.{s}32.sat", video},
    {Op::rhadd, pairs_or_quads, "vavrg{n}.u32.u32.u32", video},
    {Op::sad, any, "vabsdiff{n}.{s}32.{s}32.{s}32.add", "0! 1! 2!"},
    {Op::sad_add, any, "sad.{t}"},
    {Op::dot, any, "dp4a.{s}32.{s}32"},
    {Op::dot_lo, any, "dp2a.lo.{t}.{t}"},
    {Op::dot_hi, any, "dp2a.hi.{t}.{t}"},
    {Op::mad, ints, "mad.lo.{t}"},
    {Op::mad, f32, "fma.rn.f32"},
    {Op::mad_hi, any, "mad.hi.{t}"},
    {Op::mad_hi_sat, any, "mad.hi.sat.s32"},
    {Op::mul_wide, any, "mul.wide.{t}"},
    {Op::mad_wide, any, "mad.wide.{t}"},
    {Op::mul24, any, "mul24.lo.{t}"},
    {Op::mul24_hi, any, "mul24.hi.{t}"},
    {Op::mad24, any, "mad24.lo.{t}"},
    {Op::mad24_hi, any, "mad24.hi.{t}"},
    {Op::round, any, "cvt.rni.f32.f32"},
    {Op::floor, any, "cvt.rmi.f32.f32"},
    {Op::unit, any, "cvt.sat.f32.f32"},
    {Op::float_bits, any, ""},
    {Op::exchange, any, ""},
    {Op::shuffle, any, "shfl.sync.idx.b32", "0! 1 =31 =-1"},
    {Op::shuffle_xor, any, "shfl.sync.bfly.b32", "0! 1 =31 =-1"},
    {Op::shuffle_up, any, "shfl.sync.up.b32", "0! 1 =0 =-1"},
    {Op::shuffle_down, any, "shfl.sync.down.b32", "0! 1 =31 =-1"},
    {Op::ballot, any, "vote.sync.ballot.b32", "0 =-1"},
    {Op::warp_sum, any, "redux.sync.add.u32", "0! =-1", 80},
    {Op::warp_max, any, "redux.sync.max.{t}", "0! =-1", 80},
};

}  // namespace

const PtxSpelling* ptx_spelling(Op op, Type type) {
  const PtxSpelling* found = std::ranges::find_if(
      ptx_table, [&](const PtxSpelling& row) { return row.op == op && (row.types & type_set(type)) != 0; });
  return found == std::end(ptx_table) ? nullptr : found;
}

bool has_ptx(Op op, Type type) {
  const Family family = operator_of(op).family;
  return family == Family::leaf || family == Family::statement || ptx_spelling(op, type) != nullptr;
}

}  // namespace pixparity::hunt
