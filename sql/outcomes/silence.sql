{% macro returns(months, unstored, horizon) %}
-- One row for each length of silence short of the horizon: how often subscribers were silent for that long,
-- and how often they were active again afterwards. Bit i of a mask stands for the i-th of `months`.
with marks as (
    {% for month in months %}
    {{ "union all" if not loop.first }}
    select id, {{ 2 ** loop.index0 }}::bigint as active, 0::bigint as present from ({{ month.active }})
    {% if month.table %}
    union all
    select id, 0, {{ 2 ** loop.index0 }} from {{ month.table | identifier }}
    {% endif %}
    {% endfor %}
),

patterns as (
    select active, present, count(*) as subscribers
    from (select bit_or(active) as active, bit_or(present) as present from marks group by id)
    group by active, present
),

-- Only silences that could be followed for a whole horizon count, or slow returners would seem lost.
silences as (
    select length, subscribers, (active >> (last_active + length + 1)) & {{ 2 ** horizon - 1 }} > 0 as is_back
    from patterns
    cross join range({{ months | length - horizon }}) as starts (last_active)
    cross join range(1, {{ horizon }}) as lengths (length)
    where (active >> last_active) & ((2::bigint << length) - 1) = 1
        -- Those who have dropped out of the extracts say nothing about the silent who are still in them.
        and (
            (present >> (last_active + length)) & 1 = 1
            or list_contains({{ unstored }}::bigint[], last_active + length)
        )
)

select
    length,
    sum(subscribers)::bigint as silent,
    coalesce(sum(subscribers) filter (where is_back), 0)::bigint as returned
from silences
group by length
order by length
{% endmacro %}

{% macro silent(snapshot, active, earlier=none) %}
-- One row for each subscriber who is not among the `active`. With `earlier`, newcomers since that snapshot are exempt.
select id
from {{ snapshot.table | identifier }}
where id not in ({{ active }})
{% if earlier %}
    and id in (select id from {{ earlier.table | identifier }})
{% endif %}
{% endmacro %}
