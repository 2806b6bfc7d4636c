//! AVX2 and AVX-512 vectors.
//!
//! The two vector types are private, and each is named only in the `run` of its proof type, which
//! exists only once the processor has been asked. So their methods never run without the
//! instructions, and that is the reason behind every `SAFETY` note here.

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable, cast, cast_slice, pod_read_unaligned};

use super::{Job, Lanes};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HasAvx2(());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HasAvx512(());

impl HasAvx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2")]
        fn run<J: Job>(job: J) -> J::Output {
            job.run::<Avx2>()
        }
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { run(job) }
    }
}

impl HasAvx512 {
    pub fn detect() -> Option<Self> {
        HasAvx2::detect().filter(|_| is_x86_feature_detected!("avx512f")).map(|_| Self(()))
    }

    pub fn run<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,avx512f")]
        fn run<J: Job>(job: J) -> J::Output {
            job.run::<Avx512>()
        }
        // SAFETY: `self` proves that the processor has AVX2 and AVX-512F.
        unsafe { run(job) }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256i);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx512(__m512i);

/// Defines methods whose bodies are intrinsics on values, which touch no memory.
macro_rules! intrinsics {
    ($(fn $name:ident $(<const $generic:ident: i32>)? ($($parameters:tt)*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<const $generic: i32>)? ($($parameters)*) -> $output {
            // SAFETY: the vector's instructions are present; see the top of the file.
            unsafe { $body }
        }
    )*};
}

macro_rules! bitwise {
    ($vector:ident: $($trait:ident $method:ident $intrinsic:ident),*) => {
        $(impl $trait for $vector {
            type Output = Self;
            intrinsics! { fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) } }
        })*
        impl Not for $vector {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(u64::MAX)
            }
        }
    };
}
bitwise!(Avx2: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);
bitwise!(Avx512: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

impl Avx2 {
    intrinsics! {
        fn transpose(rows: [Self; 4]) -> [Self; 4] {
            let [Self(a), Self(b), Self(c), Self(d)] = rows;
            let (even_ab, odd_ab) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            let (even_cd, odd_cd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
            [
                Self(_mm256_permute2x128_si256::<0x20>(even_ab, even_cd)),
                Self(_mm256_permute2x128_si256::<0x20>(odd_ab, odd_cd)),
                Self(_mm256_permute2x128_si256::<0x31>(even_ab, even_cd)),
                Self(_mm256_permute2x128_si256::<0x31>(odd_ab, odd_cd)),
            ]
        }
    }

    #[inline(always)]
    fn read(words: &[u64]) -> Self {
        pod_read_unaligned(cast_slice(&words[..4]))
    }
}

impl Lanes for Avx2 {
    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm256_set1_epi64x(word.cast_signed())) }
        fn shift_up(self, bits: u32) -> Self { Self(_mm256_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn shift_down(self, bits: u32) -> Self { Self(_mm256_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn rotate_up(self) -> Self { Self(_mm256_permute4x64_epi64::<0b10_01_00_11>(self.0)) }
        fn rotate_down(self) -> Self { Self(_mm256_permute4x64_epi64::<0b00_11_10_01>(self.0)) }
    }

    #[inline(always)]
    fn gather(words: &[u64], stride: usize) -> [Self; 4] {
        let [a, b, c, d] = [words, &words[stride..], &words[2 * stride..], &words[3 * stride..]];
        Self::transpose([Self::read(a), Self::read(b), Self::read(c), Self::read(d)])
    }

    #[inline(always)]
    fn scatter(vectors: [Self; 4], words: &mut [u64], stride: usize) {
        for (lane, row) in cast::<_, [[u64; 4]; 4]>(Self::transpose(vectors)).iter().enumerate() {
            words[lane * stride..][..4].copy_from_slice(row);
        }
    }
}

impl Avx512 {
    intrinsics! {
        fn join(low: Avx2, high: Avx2) -> Self {
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low.0), high.0))
        }
    }
}

impl Lanes for Avx512 {
    intrinsics! {
        fn splat(word: u64) -> Self { Self(_mm512_set1_epi64(word.cast_signed())) }
        fn shift_up(self, bits: u32) -> Self { Self(_mm512_sllv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn shift_down(self, bits: u32) -> Self { Self(_mm512_srlv_epi64(self.0, Self::splat(bits.into()).0)) }
        fn rotate_up(self) -> Self { Self(_mm512_alignr_epi64::<7>(self.0, self.0)) }
        fn rotate_down(self) -> Self { Self(_mm512_alignr_epi64::<1>(self.0, self.0)) }
        fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
            Self(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0))
        }
    }

    #[inline(always)]
    fn gather(words: &[u64], stride: usize) -> [Self; 4] {
        let [a, b, c, d] = Avx2::gather(words, stride);
        let [e, f, g, h] = Avx2::gather(&words[4 * stride..], stride);
        [Self::join(a, e), Self::join(b, f), Self::join(c, g), Self::join(d, h)]
    }

    #[inline(always)]
    fn scatter(vectors: [Self; 4], words: &mut [u64], stride: usize) {
        let [[a, e], [b, f], [c, g], [d, h]]: [[Avx2; 2]; 4] = cast(vectors);
        Avx2::scatter([a, b, c, d], words, stride);
        Avx2::scatter([e, f, g, h], &mut words[4 * stride..], stride);
    }
}
