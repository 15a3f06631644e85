{% macro among(months) %}({{ months | map("literal") | join(", ") or "null" }}){% endmacro %}

{% macro labelled_rows(select, months=none, own_label_months=[], complete_months=[], eligible=none, weights=none, with_set_aside=false) %}
-- One row for each row of `select` whose outcome is known, with `churned` as 1 or 0. Rows have `snapshot` and `id`.
{# months: the snapshots whose outcomes are joined; none joins all.
   own_label_months: snapshots whose rows carry their outcome as `label`, which saves a join with millions of ids.
   complete_months: snapshots in which every row has an outcome, so that joining the few leavers is enough.
   eligible: a table of the `snapshot` and `id` to keep.
   weights: the contact weights. They add the column `weight`, and drop the rows that a campaign has influenced.
   with_set_aside: those who left within the gap or for an excluded reason count as leavers too. #}
select *
from (
    select
        subscribers.*,
        {{ "coalesce(weights.weight, 1) as weight," if weights }}
        case
            {% if own_label_months %}
            when subscribers.snapshot in {{ among(own_label_months) }} then subscribers.label
            {% endif %}
            when subscribers.snapshot in {{ among(complete_months) }} then cast(coalesce(known.churned, false) as tinyint)
            else cast(known.churned as tinyint)
        end as churned
    from ({{ select }}) as subscribers
    {% if eligible %}
    semi join {{ eligible | identifier }} as eligible on subscribers.snapshot = eligible.snapshot and subscribers.id = eligible.id
    {% endif %}
    left join (
        select month, subscriber_id, churned
        from outcomes
        {% if months is not none %}
        where month in {{ among(months | reject("in", own_label_months)) }}
            {{ "and (churned or month not in %s)" % among(complete_months) if complete_months }}
        {% endif %}
        {% if with_set_aside %}
        union all
        select month, subscriber_id, true from set_aside
        {% endif %}
    ) as known on subscribers.snapshot = known.month and subscribers.id = known.subscriber_id
    {% if weights %}
    left join {{ weights | identifier }} as weights
        on subscribers.snapshot = weights.month and subscribers.id = weights.subscriber_id
    {% endif %}
) as labelled
where churned is not null {{ "and weight > 0" if weights }}
{% endmacro %}
