{# A model votes for all whom it ranks at or above its last place among those of its group who may be
   contacted. The blend breaks a model's ties, and the id the blend's. Each step is kept as a table, so
   that the engine knows how small it is. #}

{% macro bands(candidates, models, places) %}
{% from "campaign/macros.sql" import by_key %}
-- One row for each model and group: the thin band of merits in which the last place lies, and its place there.
with sizes as (
{% for model in models %}
    select '{{ model }}' as model, budget_group, floor(merit_{{ model }} * 1000) as band, count(*) as size
    from {{ candidates | identifier }}
    where exclusion = 0
    group by budget_group, floor(merit_{{ model }} * 1000)
    {{ "union all" if not loop.last }}
{% endfor %}
),

placed as (
    select
        *,
        {{ by_key("budget_group", places) }} + size
            - sum(size) over (partition by model, budget_group order by band desc) as place
    from sizes
)

select model, budget_group, band, place
from placed
where place between 1 and size
{% endmacro %}

{% macro last_places(candidates, models, bands) %}
-- One row for each group: the last for whom each model votes. Only the bands are sorted.
with members as (
{% for model in models %}
    select model, place, candidates.budget_group, merit_{{ model }} as own, merit, subscriber_id
    from {{ candidates | identifier }} as candidates
    inner join {{ bands | identifier }} as bands
        on candidates.budget_group = bands.budget_group and floor(merit_{{ model }} * 1000) = band
    where exclusion = 0 and model = '{{ model }}'
    {{ "union all" if not loop.last }}
{% endfor %}
),

numbered as (
    select
        *,
        row_number() over (partition by model, budget_group order by own desc, merit desc, subscriber_id) as turn
    from members
)

select
{% for model in models %}
{% for column in ("own", "merit", "subscriber_id") %}
    max({{ column }}) filter (where model = '{{ model }}') as last_{{ column }}_{{ model }},
{% endfor %}
{% endfor %}
    budget_group
from numbered
where turn = place
group by budget_group
{% endmacro %}

{% macro votes(candidates, models, last_places) %}
-- One row for each subscriber with a vote.
with ballots as (
    select
        subscriber_id,
{% for model in models %}
        case
            when merit_{{ model }} <> last_own_{{ model }} then merit_{{ model }} > last_own_{{ model }}
            when merit <> last_merit_{{ model }} then merit > last_merit_{{ model }}
            else subscriber_id <= last_subscriber_id_{{ model }}
        end as by_{{ model }}{{ "," if not loop.last }}
{% endfor %}
    from {{ candidates | identifier }} as candidates
    inner join {{ last_places | identifier }} as last_places on candidates.budget_group = last_places.budget_group
)

select
    subscriber_id,
    {% for model in models %}cast(by_{{ model }} as integer){{ " + " if not loop.last }}{% endfor %} as votes,
    by_c45
from ballots
where {% for model in models %}by_{{ model }}{{ " or " if not loop.last }}{% endfor %}

{% endmacro %}
