{# Each member of the blend votes for its own top candidates in each budget group, as many as the list has places.
   The blend's merit breaks a member's ties, and the id breaks the blend's. To avoid a full sort, the first two
   steps find each member's cutoff. Each step is a table, so that the engine knows how small it is. #}

{% macro cutoff_bands(candidates, members, places) %}
{% from "campaign/macros.sql" import by_key %}
-- One row for each member and group: the thin band of merits that holds the cutoff, and the cutoff's place in it.
with band_sizes as (
{% for member in members %}
    select '{{ member }}' as member, budget_group, floor(merit_{{ member }} * 1000) as band, count(*) as size
    from {{ candidates | identifier }}
    where exclusion = 0
    group by budget_group, floor(merit_{{ member }} * 1000)
    {{ "union all" if not loop.last }}
{% endfor %}
),

placed as (
    select
        *,
        {{ by_key("budget_group", places) }} + size
            - sum(size) over (partition by member, budget_group order by band desc) as place
    from band_sizes
)

select member, budget_group, band, place
from placed
where place between 1 and size
{% endmacro %}

{% macro cutoffs(candidates, members, bands) %}
-- One row for each group: the last candidate whom each member votes for. Only the bands are sorted.
with in_band as (
{% for member in members %}
    select member, place, candidates.budget_group, merit_{{ member }} as member_merit, merit, subscriber_id
    from {{ candidates | identifier }} as candidates
    inner join {{ bands | identifier }} as bands
        on candidates.budget_group = bands.budget_group and floor(merit_{{ member }} * 1000) = band
    where exclusion = 0 and member = '{{ member }}'
    {{ "union all" if not loop.last }}
{% endfor %}
),

numbered as (
    select
        *,
        row_number() over (partition by member, budget_group order by member_merit desc, merit desc, subscriber_id) as place_in_band
    from in_band
)

select
{% for member in members %}
{% for column in ("member_merit", "merit", "subscriber_id") %}
    max({{ column }}) filter (where member = '{{ member }}') as cutoff_{{ column }}_{{ member }},
{% endfor %}
{% endfor %}
    budget_group
from numbered
where place_in_band = place
group by budget_group
{% endmacro %}

{% macro votes(candidates, members, cutoffs) %}
-- One row for each subscriber with a vote.
with member_votes as (
    select
        subscriber_id,
{% for member in members %}
        case
            when merit_{{ member }} <> cutoff_member_merit_{{ member }} then merit_{{ member }} > cutoff_member_merit_{{ member }}
            when merit <> cutoff_merit_{{ member }} then merit > cutoff_merit_{{ member }}
            else subscriber_id <= cutoff_subscriber_id_{{ member }}
        end as by_{{ member }}{{ "," if not loop.last }}
{% endfor %}
    from {{ candidates | identifier }} as candidates
    inner join {{ cutoffs | identifier }} as cutoffs on candidates.budget_group = cutoffs.budget_group
)

select
    subscriber_id,
    {% for member in members %}cast(by_{{ member }} as integer){{ " + " if not loop.last }}{% endfor %} as votes,
    {{ "by_c45" if "c45" in members else "false as by_c45" }}
from member_votes
where {% for member in members %}by_{{ member }}{{ " or " if not loop.last }}{% endfor %}
{% endmacro %}
