-- One row for each subscriber with a vote. A model votes for all whom it ranks at or above its last
-- place among those of its group who may be contacted.
-- The blend breaks a model's ties, and the id the blend's.
-- Only the thin band of merits in which that place lies is sorted.
{% from "campaign/macros.sql" import by_key %}
with
{% for model in models %}
bands_{{ model }} as (
    select budget_group, floor(merit_{{ model }} * 1000) as band, count(*) as size
    from {{ candidates | identifier }}
    where exclusion = 0
    group by budget_group, floor(merit_{{ model }} * 1000)
),

band_{{ model }} as (
    select *
    from (
        select
            *,
            {{ by_key("budget_group", places) }} + size - sum(size) over (partition by budget_group order by band desc) as place
        from bands_{{ model }}
    ) as placed
    where place between 1 and size
),

last_{{ model }} as (
    select own, merit, subscriber_id, budget_group
    from (
        select
            merit_{{ model }} as own,
            merit,
            subscriber_id,
            candidates.budget_group,
            place - row_number() over (
                partition by candidates.budget_group order by merit_{{ model }} desc, merit desc, subscriber_id
            ) as to_go
        from {{ candidates | identifier }} as candidates
        inner join band_{{ model }} as bands
            on candidates.budget_group = bands.budget_group and floor(merit_{{ model }} * 1000) = band
        where exclusion = 0
    ) as numbered
    where to_go = 0
),

{% endfor %}
ballots as (
    select
        candidates.subscriber_id,
{% for model in models %}
        case
            when candidates.merit_{{ model }} <> last_{{ model }}.own then candidates.merit_{{ model }} > last_{{ model }}.own
            when candidates.merit <> last_{{ model }}.merit then candidates.merit > last_{{ model }}.merit
            else candidates.subscriber_id <= last_{{ model }}.subscriber_id
        end as by_{{ model }}{{ "," if not loop.last }}
{% endfor %}
    from {{ candidates | identifier }} as candidates
{% for model in models %}
    inner join last_{{ model }} on candidates.budget_group = last_{{ model }}.budget_group
{% endfor %}
)

select
    subscriber_id,
    {% for model in models %}cast(by_{{ model }} as integer){{ " + " if not loop.last }}{% endfor %} as votes,
    by_c45
from ballots
where {% for model in models %}by_{{ model }}{{ " or " if not loop.last }}{% endfor %}

