! The constants of clrt/clrt.h.
module clrt_constants
  implicit none

  ! Values of `stat`
  enum, bind(c)
    enumerator :: clrt_ok, clrt_error, clrt_device_not_found, clrt_invalid_argument
    enumerator :: clrt_out_of_memory, clrt_unsupported, clrt_device_lost, clrt_build_error
  end enum

  ! Types of elements
  enum, bind(c)
    enumerator :: clrt_int8 = 1, clrt_int16, clrt_int32, clrt_int64
    enumerator :: clrt_uint8, clrt_uint16, clrt_uint32, clrt_uint64, clrt_float32, clrt_float64
  end enum

  enum, bind(c)
    enumerator :: clrt_join_inner, clrt_join_left, clrt_join_right, clrt_join_full
    enumerator :: clrt_join_semi, clrt_join_anti
  end enum

  enum, bind(c)
    enumerator :: clrt_loop_stopped, clrt_loop_step_limit, clrt_loop_timeout
  end enum

  enum, bind(c)
    enumerator :: clrt_solve_converged, clrt_solve_stagnated, clrt_solve_breakdown
    enumerator :: clrt_solve_step_limit, clrt_solve_timeout
  end enum

  enum, bind(c)
    enumerator :: clrt_breakdown_none, clrt_breakdown_not_finite, clrt_breakdown_curvature
    enumerator :: clrt_breakdown_rho, clrt_breakdown_alpha, clrt_breakdown_omega
  end enum

  ! Methods of clrt_solve
  enum, bind(c)
    enumerator :: clrt_conjugate_gradients, clrt_bicgstab
  end enum
end module clrt_constants
