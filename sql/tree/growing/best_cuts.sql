{# The CTE `best_cuts`: one row for each node and attribute of `placed` that can be cut in two, with the cut
   that gains most. The best of many cuts gains something by chance, and `penalty` is what C4.5 subtracts
   for that, in bits. A ranking tree subtracts less, since it shrinks weak splits afterwards. #}
{% from "tree/macros.sql" import each, information, scan, total %}
running as (
    select
        pair,
        place,
        {% if close_values %}
        lead(place) over (partition by pair order by place) as next_place,
        {% endif %}
        {{ each("sum(weight_#) over (partition by pair order by place rows unbounded preceding) as left_#", classes) }}
    from placed
),

sides as (
    select
        running.*,
        {{ each("known_# - left_# as right_#", classes) }},
        {{ total("left_#", classes) }} as left_weight,
        known - {{ total("left_#", classes) }} as right_weight,
        min_side,
        information,
        weight
    from running
    join totals on totals.pair = running.pair
    {% if close_values %}
    left join {{ close_values }} as close_values
        on close_values.attribute = totals.attribute and close_values.code = running.place
    where next_place > coalesce(last_close_code, place)
    {% endif %}
),

candidates as (
    select
        pair,
        place,
        left_weight,
        weight,
        (
            information
            - {{ information("left_#", "left_weight", classes) }}
            - {{ information("right_#", "right_weight", classes) }}
        ) / weight as gain
    from sides
    where left_weight > min_side and right_weight > min_side
),

{% if mode == "c45" %}
peaks as (
    select pair, max(gain) as peak, count(*) as count_candidates
    from candidates
    group by pair
    having max(gain) - log2(count(*)) / max(weight) >= 1e-6
),

-- Only a candidate near the peak that beats all earlier ones can change the result of C4.5's scan.
contenders as (
    select
        candidates.*,
        count_candidates,
        max(gain) over (
            partition by candidates.pair order by place rows between unbounded preceding and 1 preceding
        ) as best_before
    from candidates
    join peaks on peaks.pair = candidates.pair
    where gain >= peak - 1e-6 * (count_candidates + 2) and gain > 1e-6
),

scanned as (
    select pair, log2(max(count_candidates)) as penalty, {{ scan("place", "gain", "left_weight") }} as winner
    from contenders
    where best_before is null or gain > best_before
    group by pair
),

best_cuts as (
    select
        pair,
        winner.place as place,
        winner.left_weight as left_weight,
        winner.score as gain,
        penalty
    from scanned
)
{% else %}
-- Rounding makes gains that differ by float noise equal, and then the lowest cut wins.
best_cuts as (
    select
        pair,
        arg_max(place, score) as place,
        arg_max(left_weight, score) as left_weight,
        max(gain) as gain,
        -- About what the best of so many cuts gains by chance.
        0.75e0 * log2(count(*)) as penalty
    from (select *, floor(gain * 1e8 + 0.5e0) - left_weight / weight as score from candidates) as rated
    group by pair
)
{% endif %}
