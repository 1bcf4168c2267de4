# The ledgers only grow. To withdraw an item, list it under TOMBSTONES with its id, a reason and a pointer.
STATE_VERSION: '1'
profile:
  project_name: "Example: register caps on a ladder kernel"
  stage_plan: ['0', '1', '1.5', '2', '2.5', '3']
  current_stage: '2'
  last_updated: '2027-01-02'
  scope_lock:
    research_question_1liner: At which register cap does the ladder begin to spill, and what does that cost?
    hypotheses:
      - id: H1
        statement: A cap that raises occupancy is faster until spills begin.
environment_inventory:
  gpus_available: []
  toolchain_to_freeze:
    cuda_version: '13.0.88'
GOLDEN_SOURCES:
  - id: SWEEP
    kind: study
    title: The compile-only sweep in this example
    url: cap-sweep/study.json
ARTIFACT_INDEX: {}
VERDICT_LEDGER:
  items:
    - id: V001
      date: "2027-01-02"
      gap_id: G1
      verdict: BLOCKED
      rationale: Occupancy alone says nothing of speed.
      unblock_requires: [C002]
GAP_LEDGER:
  items:
    - id: G1
      rank: 1
      title: No timings yet
      status: OPEN
CLAIM_LEDGER:
  items:
    - id: C001
      claim: "On sm_90 the ladder spills at a cap of 64, and not at 80."
      scope_tag: ACTIVE
      status: VERIFIED
      evidence: [E001]
    - id: C002
      claim: The cap of 80 is the fastest.
      scope_tag: ACTIVE
      status: UNVERIFIED
      evidence: []
EVIDENCE_LEDGER:
  items:
    - id: E001
      source_id: SWEEP
      kind: log
      pointer: Spill bytes at caps 80 and 64
      url: cap-sweep/variants/cap64/ptxas.log
      status: VERIFIED
EXPERIMENT_LEDGER:
  items:
    - id: X001
      date: "2027-01-02"
      study: cap-sweep
      claims: [C001]
EVAL_PLAN:
  metrics: []
OPEN_QUESTIONS:
  active:
    - id: OQ01
      statement: "Does a little spilling pay for more occupancy?"
      status: OPEN
  closed: []
DELTA_LOG:
  - Added SWEEP.
  - Added H1.
  - Added E001.
  - Added C001.
  - Added C002.
  - Added G1.
  - Added V001.
  - Added X001.
  - Added OQ01.
CAPSULE_HEALTH:
  counts:
    verdict_ledger: 1
    claim_ledger: 2
    evidence_ledger: 1
    experiment_ledger: 1
    open_questions_active: 1
    open_questions_closed: 0
